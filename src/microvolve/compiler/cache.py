"""A disk cache for compiled code that cannot go stale.

Numba's own cache watches only the file that defines a function, so it keeps running old rules
after a function in another file changes. Here the folder's name is a hash of every source file
that the function's module imports, however indirectly.

The cache only ever saves time: what is damaged is compiled again, and what cannot be written is not kept.
A folder that has not been used for a month, such as that of an older version, is removed.
"""

import hashlib
import os
import pickle
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from filelock import FileLock, Timeout
from numba.core import caching, registry, serialize

FRAGMENT, PROGRAM = "fragment", "program"
KEPT_SECONDS = 30 * 24 * 3600
PATIENCE_SECONDS = 120  # for another process that is compiling the same thing

_FOLDER_NAME = re.compile("[0-9a-f]{20}")
_ENDINGS = (".nbi", ".nbc", f".{FRAGMENT}", ".o", ".lock")
_DIGEST_BYTES = hashlib.sha256().digest_size
_PACKAGE = Path(__file__).parent.parent
_OWN_IMPORT = re.compile(rb"^(?:from|import) microvolve\b([\w.]*)(?: import (\([^)]*|.*))?", re.MULTILINE)


def cache_folder() -> Path:
    return Path(os.environ.get("MICROVOLVE_CACHE") or platformdirs.user_cache_dir("microvolve"))


def fingerprint(*files: Path) -> str:
    """Return a hash of these source files, of the package's files that they import, and of the compiler."""
    seen: set[Path] = set()
    waiting = list(files)
    while waiting:
        file = waiting.pop()
        if file not in seen:
            seen.add(file)
            waiting += _imported_by(file)
    compiler = f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode()
    return hashlib.sha256(b"\0".join([compiler, *sorted(map(_source, seen))])).hexdigest()[:20]


def remember_source(function: Callable[..., Any]) -> None:
    """Read a function's file as it is imported, so that a later edit cannot label old code as new."""
    if is_own(function):
        _source(Path(function.__code__.co_filename))


def is_own(function: Callable[..., Any]) -> bool:
    """Only the package's functions are cached: nothing tells when a user's imports have changed."""
    return function.__module__.startswith("microvolve.") and function.__closure__ is None


def open_cache(function: Callable[..., Any]) -> Any:
    """Return the function's disk cache, or one that keeps nothing if the folder cannot be written."""
    try:
        _Locator(function).ensure_cache_path()
    except OSError:
        return caching.NullCache()
    return _Cache(function)


def is_stored(function: Callable[..., Any], kind: str) -> bool:
    if kind == PROGRAM:
        return any(_folder_of(function).glob(f"*.{function.__qualname__}-*.nbc"))
    return _file_for(function, kind).exists()


def load_fragment(function: Callable[..., Any]) -> Any:
    """What `save_fragment` was given, or None."""
    with suppress(OSError):
        stored = _file_for(function, FRAGMENT).read_bytes()
        os.utime(_folder_of(function))
        if hashlib.sha256(stored[_DIGEST_BYTES:]).digest() == stored[:_DIGEST_BYTES]:
            return pickle.loads(stored[_DIGEST_BYTES:])
    return None


def save_fragment(function: Callable[..., Any], fragment: Any) -> None:
    content = pickle.dumps(fragment)
    with suppress(OSError):
        _file_for(function, FRAGMENT).write_bytes(hashlib.sha256(content).digest() + content)


@contextmanager
def claim(function: Callable[..., Any], kind: str, patience: float = PATIENCE_SECONDS) -> Iterator[bool]:
    """Keep other processes from compiling the same thing meanwhile. Yield False if one holds the claim too long."""
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(_file_for(function, f"{kind}.lock")).acquire(patience, 0.005))
            ours = True
        except OSError as error:
            ours = not isinstance(error, Timeout)
        yield ours


def prune() -> None:
    """Only the cache's own files are removed, whatever else is kept in its folder."""
    with suppress(OSError):
        for folder in cache_folder().iterdir():
            with suppress(OSError):
                if _FOLDER_NAME.fullmatch(folder.name) and time.time() - folder.stat().st_mtime > KEPT_SECONDS:
                    for file in folder.iterdir():
                        if file.suffix in _ENDINGS:
                            file.unlink()
                    folder.rmdir()


def _folder_of(function: Callable[..., Any]) -> Path:
    return cache_folder() / _fingerprint_of(function.__code__.co_filename)


def _file_for(function: Callable[..., Any], ending: str) -> Path:
    """Machines of several kinds may share a home folder."""
    return _folder_of(function) / f"{function.__qualname__}.{_platform()}.{ending}"


@cache
def _platform() -> str:
    processor = registry.cpu_target.target_context.codegen().magic_tuple()
    return hashlib.sha256(f"{processor} {sys.version_info[:2]}".encode()).hexdigest()[:8]


@cache
def _fingerprint_of(file: str) -> str:
    return fingerprint(Path(file))


@cache
def _source(file: Path) -> bytes:
    return file.read_bytes()


@cache
def _imported_by(file: Path) -> list[Path]:
    """The package's files that a file imports at its top level. A name taken from a package may be a module."""
    files = []
    for module, names in _OWN_IMPORT.findall(_source(file)):
        path = _PACKAGE.joinpath(*module.decode().split("."))
        members = [path / name.decode() for name in re.findall(rb"\w+", names)] if path.is_dir() else []
        files += [each for each in map(_file_of, [path, *members]) if each.is_file()]
    return files


def _file_of(path: Path) -> Path:
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        self._folder = _folder_of(function)

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return "0"


class _CacheImplementation(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Machine code is stored with a checksum, since running damaged code could crash or play other games."""

    _locator_classes = (_Locator,)

    def reduce(self, result: Any) -> tuple[bytes, bytes]:
        content = serialize.dumps(super().reduce(result))
        return hashlib.sha256(content).digest(), content

    def rebuild(self, context: Any, stored: tuple[bytes, bytes]) -> Any:
        checksum, content = stored
        if hashlib.sha256(content).digest() != checksum:
            raise ValueError("the cached code is damaged")
        return super().rebuild(context, pickle.loads(content))


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _CacheImplementation

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # reading a damaged file can raise almost anything
            try:
                self.flush()
            except OSError:
                self.disable()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)
