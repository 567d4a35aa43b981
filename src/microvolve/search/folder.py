"""A run's folder. It belongs to one run, holds a whole checkpoint at every moment, and loses nobody's edits."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from microvolve.controllers.players import POLICY_FILE as POLICY_FILE
from microvolve.errors import InputError
from microvolve.files import check_replaceable, file_errors, write_atomically
from microvolve.names import MAX_NAME_LENGTH
from microvolve.search.checkpoint import CHECKPOINT_FILE, Checkpoint, load_checkpoint

REPORT_FILE, LOCK_FILE = "report.html", ".lock"


class RunFolder:
    """With `force`, files are replaced whatever they hold. `announce` is told of each file that is set aside."""

    def __init__(self, path: Path, force: bool, announce: Callable[[str], None]) -> None:
        self.path, self._force, self._announce = path, force, announce
        self.checkpoint = load_checkpoint(path)  # the latest; before the first save, that of the run to resume
        self._written = dict(self.checkpoint.written) if self.checkpoint else {}

    def refuse_edits(self, names: Sequence[str]) -> None:
        """Before any work, refuse to go on if one of these files is not as the run left it."""
        for name in names:
            if name in self._written and self._is_foreign(name):
                raise InputError(
                    f"{self.path / name}: has been changed since the run wrote it; "
                    "move it away, or add --force to replace it"
                )

    def keep_results(self) -> None:
        """The run can no longer make its present files again, so the policy is set aside now, and the report later."""
        present = self._present(POLICY_FILE)
        if present and not self._force:
            self.set_aside(POLICY_FILE)
        self._written = {POLICY_FILE: [present]} if present else {}

    def save(self, checkpoint: Checkpoint, policy: str) -> None:
        self.checkpoint = checkpoint
        self._replace(POLICY_FILE, policy)

    def finish(self, name: str, text: str) -> None:
        """Write a file for the last time. The checkpoint then holds no trace of when the run was saved or stopped."""
        self._replace(name, text)
        self._record(name, [digest_of(text.encode())])

    def set_aside(self, name: str) -> None:
        path = self.path / name
        copy = next(
            each for each in numbered(self.path, f"{path.stem}-earlier", path.suffix) if not os.path.lexists(each)
        )
        with file_errors(f"{path}: cannot be read"):
            write_atomically(copy, path.read_bytes())
        self._announce(f"The earlier {name} is kept as {copy}.")

    def _replace(self, name: str, text: str) -> None:
        """The checkpoint goes first and vouches for both texts, so that a crash in between looks like no edit."""
        present, digest = self._present(name), digest_of(text.encode())
        if present != digest and self._is_foreign(name):
            self.set_aside(name)
        self._record(name, sorted({present or digest, digest}))
        write_atomically(self.path / name, text)

    def _record(self, name: str, digests: list[str]) -> None:
        assert self.checkpoint
        self._written[name] = digests
        self.checkpoint.model_copy(update={"written": self._written}).save(self.path)

    def _is_foreign(self, name: str) -> bool:
        return not self._force and self._present(name) not in (None, *self._written.get(name, []))

    def _present(self, name: str) -> str | None:
        path = self.path / name
        with file_errors(f"{path}: cannot be written"):
            check_replaceable(path)
            return digest_of(path.read_bytes()) if path.exists() else None


def digest_of(content: bytes) -> str:
    """Version control may change the ends of lines, which is no edit."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def file_name(text: str) -> str:
    """The nearest to it that any system takes as a file's name. It may be empty."""
    return re.sub(r"[^\w.-]+", "-", text.lower())[:MAX_NAME_LENGTH].strip(".-")


def numbered(parent: Path, name: str, suffix: str = "") -> Iterator[Path]:
    """NAME, NAME-2, NAME-3 and so on."""
    return (parent / f"{name}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))


@contextmanager
def new_folder(parent: Path, name: str) -> Iterator[Path]:
    """The first of the numbered folders that is free. Making it is what takes it, so two runs never get the same."""
    absent = _absent(parent)
    with file_errors(f"out: {parent / name} cannot be written"):
        parent.mkdir(parents=True, exist_ok=True)
        for folder in numbered(parent, name):
            with suppress(FileExistsError):
                folder.mkdir(parents=True)
                break
    try:
        yield folder
    finally:
        _remove_if_empty([folder, *absent])


def _check_vacant(folder: Path, resume: bool, index: str, work: str) -> None:
    """Refuse a folder that holds anything but the work which is to be resumed."""
    names = set()
    with file_errors(f"out: {folder} cannot be used"), suppress(FileNotFoundError):
        names = {path.name for path in folder.iterdir()} - {LOCK_FILE, f".{index}.part"}
    if index in names and not resume:
        raise InputError(f"out: {folder} already holds a {work}; resume it with --resume, or choose another folder")
    if names and index not in names:
        raise InputError(f"out: {folder} is not empty, and holds no {work}; choose another folder")


@contextmanager
def claim(folder: Path, resume: bool, index: str = CHECKPOINT_FILE, work: str = "run") -> Iterator[None]:
    """Hold the folder against other runs. If the `index` file never comes to be saved, no trace is left."""
    _check_vacant(folder, resume, index, work)
    absent = _absent(folder)
    lock = FileLock(folder / LOCK_FILE)
    with file_errors(f"out: {folder} cannot be written"):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"out: {folder} is in use by a {work} that is still going") from None
    try:
        _check_vacant(folder, resume, index, work)
        yield
    finally:
        lock.release()
        if not (folder / index).exists():
            with suppress(OSError):
                (folder / LOCK_FILE).unlink()
            _remove_if_empty(absent)


def _absent(folder: Path) -> list[Path]:
    """The folder and its parents, as far as they have yet to be made."""
    return [each for each in (folder, *folder.parents) if not os.path.lexists(each)]


def _remove_if_empty(folders: Sequence[Path]) -> None:
    with suppress(OSError):  # it holds a run, or another run has moved into a parent
        for folder in folders:
            folder.rmdir()
