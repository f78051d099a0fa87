"""A real git repository, as a job's checkout."""

import os
import subprocess

_QUICK = "'core.fsync=none' 'maintenance.auto=false'"


class Clone:
    def __init__(self, folder, origin):
        self.folder = folder
        self.git("init", "--initial-branch", "main", "--template=")
        self.git("remote", "add", "origin", origin)

    def git(self, *arguments):
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_PARAMETERS": _QUICK}
        identity = ("-c", "user.name=Tests", "-c", "user.email=tests@example.com")
        return subprocess.check_output(
            ["git", *identity, *arguments], cwd=self.folder, env=env, text=True
        ).strip()

    def commit(self, files, message="Change", author="Ana <ana@example.com>"):
        for path, text in files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_text(text)
        self.git("add", "--all")
        self.git("commit", "--message", message, "--author", author)
        return self.git("rev-parse", "HEAD")
