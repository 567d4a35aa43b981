"""The files that a command will write, checked before it does any work."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from microvolve.errors import InputError
from microvolve.files import check_replaceable, file_errors, write_atomically


def check_destinations(paths: Sequence[Path], force: bool) -> None:
    """Refuse a file that cannot be written or, without `force`, one that is already there."""
    seen = set()
    for path in paths:
        with file_errors(f"{path}: cannot be written"):
            if os.path.realpath(path) in seen:
                raise ValueError("it is named for two different outputs")
            seen.add(os.path.realpath(path))
            check_replaceable(path)
            if os.path.lexists(path) and not force:
                raise InputError(f"{path}: already exists; choose another name, or add --force to replace it")
            nearest = next(folder for folder in path.absolute().parents if os.path.lexists(folder))
            tempfile.TemporaryFile(dir=nearest).close()


def save(path: Path, content: str | bytes, force: bool) -> None:
    """Write a file, and any folders above it. It is checked again, as another program may have made it meanwhile."""
    check_destinations([path], force)
    with file_errors(f"{path}: cannot be written"):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)
