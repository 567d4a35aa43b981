"""A disk cache for compiled code that cannot go stale.

Numba's own cache watches only the file that defines a function, so it keeps running old rules
after a function in another file changes. Here the folder's name is a hash of every source file
that the function's module imports, however indirectly.

The cache only ever saves time: what is damaged is compiled again, and what cannot be written is not kept.
"""

import hashlib
import os
import pickle
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching, serialize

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
        self._fingerprint = fingerprint(Path(function.__code__.co_filename))

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function)

    def get_cache_path(self) -> str:
        return str(cache_folder() / self._fingerprint)

    def get_source_stamp(self) -> str:
        return self._fingerprint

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
