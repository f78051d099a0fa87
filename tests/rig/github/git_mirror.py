"""A real bare repository with the fake's commits.

Its objects and refs are plain files, so this reads and writes them itself. With git, that would take a
dozen processes in each test.
"""

import hashlib
import re
import tempfile
import zlib
from pathlib import Path

from tests.rig.github.git import Commit

_TREE_ENTRY = re.compile(rb"([0-7]+) ([^\0]+)\0(.{20})", re.DOTALL)
_FOLDER = b"40000"


class Mirror:
    def __init__(self, store):
        self._store, self._temporary, self._real = store, tempfile.TemporaryDirectory(), {None: None}
        self.folder, self._refs = Path(self._temporary.name), {}
        for name in ("objects", "refs"):
            (self.folder / name).mkdir()
        self._save("HEAD", b"ref: refs/heads/master\n")
        self._save("config", b"[core]\nbare = true\n")

    def give_out(self):
        for ref, sha in self._store.refs.items():
            for commit in reversed([each for each in self._store.log(sha) if each.sha not in self._real]):
                self._write_commit(commit)
            self._store.refs[ref] = self._real[sha]
        for ref in self._refs.keys() - self._store.refs.keys():
            (self.folder / ref).unlink(missing_ok=True)
        for ref, sha in self._store.refs.items() - self._refs.items():
            self._save(ref, f"{sha}\n".encode())
        self._refs = dict(self._store.refs)

    def take_in(self, login, now):
        for file in sorted(file for file in self.folder.glob("refs/**/*") if file.is_file()):
            ref, head = file.relative_to(self.folder).as_posix(), file.read_text().strip()
            self._read_commit(head, login, now)
            self._store.refs[ref] = self._refs[ref] = head

    def _write_commit(self, commit):
        parent, who = self._real[commit.parent], f"Tests <tests@example.com> {int(commit.time)} +0000"
        head = f"tree {self._write_tree(commit.files)}\n" + (f"parent {parent}\n" if parent else "")
        sha = self._write("commit", f"{head}author {who}\ncommitter {who}\n\n{commit.message}".encode())
        self._real |= {commit.sha: sha, sha: sha}
        self._store.commits[sha] = Commit(
            sha, parent, commit.message, commit.author, commit.time, commit.files
        )

    def _read_commit(self, sha, login, now):
        if sha in self._real:
            return
        head, _, message = self._read(sha).decode().partition("\n\n")
        parents = re.findall(r"^parent (.+)", head, re.MULTILINE)
        for parent in parents:
            self._read_commit(parent, login, now)
        files = dict(self._read_tree(head.split()[1]))
        self._real[sha] = sha
        self._store.commits[sha] = Commit(sha, parents[0] if parents else None, message, login, now, files)

    def _write_tree(self, files):
        entries = {}  # A folder's name ends in a slash here, since git sorts it so.
        for path, content in files.items():
            name, slash, rest = path.partition("/")
            if slash:
                entries.setdefault(name + slash, {})[rest] = content
            else:
                entries[name] = content
        tree = b""
        for name, content in sorted(entries.items()):
            is_folder = name.endswith("/")
            sha = self._write_tree(content) if is_folder else self._write("blob", content)
            mode = _FOLDER if is_folder else b"100644"
            tree += b"%b %b\0%b" % (mode, name.removesuffix("/").encode(), bytes.fromhex(sha))
        return self._write("tree", tree)

    def _read_tree(self, tree, prefix=""):
        for mode, name, sha in _TREE_ENTRY.findall(self._read(tree)):
            if mode == _FOLDER:
                yield from self._read_tree(sha.hex(), f"{prefix}{name.decode()}/")
            else:
                yield prefix + name.decode(), self._read(sha.hex())

    def _write(self, kind, content):
        whole = b"%b %d\0%b" % (kind.encode(), len(content), content)
        sha = hashlib.sha1(whole).hexdigest()
        if not (self.folder / _path_of(sha)).exists():
            self._save(_path_of(sha), zlib.compress(whole))
        return sha

    def _read(self, sha):
        return zlib.decompress((self.folder / _path_of(sha)).read_bytes()).partition(b"\0")[2]

    def _save(self, path, content):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_bytes(content)


def _path_of(sha):
    return f"objects/{sha[:2]}/{sha[2:]}"
