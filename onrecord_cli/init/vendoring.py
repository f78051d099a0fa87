"""What a repository gets for its jobs to run: one archive, and the actions, which unpack it."""

import io
import re
import subprocess
import tarfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import onrecord
from onrecord.core.errors import InputError
from onrecord.core.resources import shipped
from onrecord_cli.init.file_list import LIST_FILE, PACKAGES, files_on_disk, own_files

VENDOR_FOLDER = ".github/onrecord"
# A tar file, under a suffix that no rule for Git LFS or for ignoring archives names.
ARCHIVE = f"{VENDOR_FOLDER}/onrecord.ustar"
_ROOT = Path(onrecord.__file__).parent.parent
_ACTION = re.compile(r"actions/[\w-]+/action\.yml")
_UNPACK = f"""\
    - name: Unpack onrecord
      shell: bash
      # The archive holds no carriage return, so this undoes any change that git made to its line ends.
      run: |
        mkdir -p "$RUNNER_TEMP/onrecord"
        LC_ALL=C tr -d '\\r' <"$GITHUB_ACTION_PATH/../../{Path(ARCHIVE).name}" |
          tar -xmf - -C "$RUNNER_TEMP/onrecord"
"""


@cache  # It reads and packs some 500 files.
def vendored_files() -> dict[str, str]:
    sources = {name: _read(name) for name in _listed()}
    actions = {name: _unpacking(name, text) for name, text in sources.items() if _ACTION.fullmatch(name)}
    archive = _archive(sources | {LIST_FILE: "".join(f"{name}\n" for name in sources)})
    return {ARCHIVE: archive} | {f"{VENDOR_FOLDER}/{name}": text for name, text in actions.items()}


def is_vendored(path: str) -> bool:
    return path.startswith(f"{VENDOR_FOLDER}/")


def left_out() -> list[str]:
    """What looks like a part of onrecord and is not on its list, such as a module that git has not seen."""
    return sorted({*files_on_disk(_ROOT)} - {*_listed()})


def _listed() -> list[str]:
    try:
        return own_files(_ROOT)
    except (OSError, subprocess.CalledProcessError):
        raise InputError(f"onrecord's files cannot be listed. See that git works in {_ROOT}.") from None


def _read(name: str) -> str:
    """With line feeds alone, whatever the clone has."""
    top, _, rest = name.partition("/")
    file = _ROOT / name if top in PACKAGES else shipped("requirements") / rest if rest else shipped("LICENSE")
    try:
        return file.read_text("utf-8")
    except (OSError, UnicodeDecodeError):
        raise InputError(f"{file} cannot be read as UTF-8 text. Install onrecord again.") from None


def _archive(files: Mapping[str, str]) -> str:
    """Not compressed: git does that, and versions of zlib differ in their bytes. So it is text, too."""
    with io.BytesIO() as output:
        with tarfile.open(fileobj=output, mode="w", format=tarfile.USTAR_FORMAT, encoding="utf-8") as archive:
            for name, text in sorted(files.items()):
                entry = tarfile.TarInfo(name)  # It has no time and no owner.
                entry.size = len(content := text.encode())
                archive.addfile(entry, io.BytesIO(content))
        return output.getvalue().decode()


def _unpacking(name: str, action: str) -> str:
    unpacked = action.replace("$GITHUB_ACTION_PATH", f"$RUNNER_TEMP/onrecord/{name.rpartition('/')[0]}")
    return unpacked.replace("\n  steps:\n", f"\n  steps:\n{_UNPACK}", 1)
