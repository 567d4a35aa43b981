"""A hash of the values that a user's function reads from outside itself.

Compiling turns those values into constants. They may come from other files, as with `np.load`, so the same text
is not always the same controller.
"""

import hashlib
import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_type_hints

import numpy as np
from numba.extending import is_jitted

from microvolve.compiler import Record, Routine


def digest_of(function: FunctionType, *others: object) -> str:
    """The same in any process that has the same values."""
    digest = hashlib.sha256()
    for part in _Describer(function.__globals__).parts((function, *others)):
        digest.update(part + b"\0")
    return digest.hexdigest()


class _Describer:
    def __init__(self, own_globals: dict[str, Any]) -> None:
        self._own_globals = own_globals
        self._seen: set[FunctionType] = set()

    def parts(self, value: Any, attributes: frozenset[str] = frozenset()) -> Iterator[bytes]:
        """`attributes` are the names that may be looked up in the value, if it is a module or a class."""
        if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
            yield from (repr((value.dtype, value.shape)).encode(), value.tobytes())
        elif isinstance(value, int | float | complex | str | bytes | range | None):
            yield repr(value).encode()
        elif isinstance(value, tuple | list):
            yield repr((type(value).__name__, getattr(value, "_fields", len(value)))).encode()
            for each in value:
                yield from self.parts(each, attributes)
        elif isinstance(value, type) and issubclass(value, Record):
            hints = get_type_hints(value, include_extras=True).values()
            yield repr((value.dtype, [getattr(hint, "__metadata__", None) for hint in hints])).encode()
        elif isinstance(value, ModuleType | type):
            for name in sorted(attributes.intersection(vars(value))):
                yield from self.parts(vars(value)[name], attributes - {name})
        elif function := self._compiled_with_it(value):
            yield from self._function(function)

    def _compiled_with_it(self, value: Any) -> FunctionType | None:
        """The Python function behind a value, if it is the user's."""
        if is_jitted(value):
            return value.py_func  # type: ignore[no-any-return]
        if isinstance(value, Routine):
            return None if value.python.__module__.startswith("microvolve.") else inspect.unwrap(value)
        return value if isinstance(value, FunctionType) and value.__globals__ is self._own_globals else None

    def _function(self, function: FunctionType) -> Iterator[bytes]:
        if function in self._seen:
            return
        self._seen.add(function)
        codes = list(_with_inner_code(function.__code__))
        names = frozenset(name for code in codes for name in code.co_names)
        yield from (code.co_code for code in codes)
        read = [function.__globals__[name] for name in sorted(names.intersection(function.__globals__))]
        enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
        yield from self.parts([[code.co_consts for code in codes], read, enclosed, function.__defaults__], names)


def _with_inner_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner_code(constant)
