"""The `compiled` decorator, and the only place that holds compiler flags.

A routine compiles once, for the types that it is annotated with. Plain `numba.njit` would optimise
and assemble each function again at every level of the call tree; here a routine called by another
stays a fragment of LLVM code, and only the program that Python calls is optimised, as a whole.
"""

import gc
import itertools
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cached_property, partial, update_wrapper
from types import FunctionType
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar, get_type_hints
from weakref import WeakValueDictionary

import numba
from numba.core import compiler, compiler_lock, funcdesc, registry
from numba.core.typing.templates import make_concrete_template, signature

from microvolve.compiler.cache import (
    FRAGMENT,
    PROGRAM,
    claim,
    is_own,
    load_fragment,
    open_cache,
    remember_source,
    save_fragment,
)
from microvolve.compiler.fragments import Callee, Fragment, FragmentLibrary, ProgramLibrary
from microvolve.compiler.lowering import Compiler
from microvolve.compiler.records import numba_type

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# No allocator (so no reference counts), no checks for division by zero, and never fast-math.
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

Announcer = Callable[[], AbstractContextManager[Callable[[int, int], None] | None]]
on_compile: ContextVar[Announcer] = ContextVar("on_compile", default=nullcontext)
"""Entered around every compilation that the disk cache cannot spare, so that a front end can say so.

It may yield a function, to be told how many of how many parts are done.
"""

for_export: ContextVar[bool] = ContextVar("for_export", default=False)
"""While it is set, memory is being laid out for a library. Nothing will run here, so no machine code is made."""


class Routine(Generic[Arguments, Result]):
    """A function that compiled code and Python can both call. `python` is the function as written.

    With `NUMBA_DISABLE_JIT=1` nothing is compiled, and that function is what runs.
    """

    _returns: Any = None  # Numba works it out
    _by_address: ClassVar[WeakValueDictionary[int, Any]] = WeakValueDictionary()
    _by_symbol: ClassVar[WeakValueDictionary[str, Any]] = WeakValueDictionary()
    _numbers: ClassVar[Iterator[int]] = itertools.count()

    def __init__(
        self,
        function: Callable[Arguments, Result],
        *,
        checked: bool = False,
        inline: bool | None = None,
        assumed: "Assumptions" = (),
    ) -> None:
        self.python, symbol = function, _stable_symbol(function)
        self.stable = symbol is not None and self._by_symbol.setdefault(symbol, self).python is function
        self.symbol = symbol if symbol and self.stable else f"{function.__qualname__}.{next(self._numbers)}"
        self.is_cached = self.stable and is_own(function)
        self._options = {**_OPTIONS, "boundscheck": checked}
        self._inline, self.assumed = inline, assumed
        self.original = self  # of which it is an edition
        self._fragment: Fragment | None = None
        self._editions: dict[Assumptions, Routine[Arguments, Result]] = {}
        update_wrapper(self, function)
        remember_source(function)

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self.program(*args, **kwargs)  # type: ignore[no-any-return]

    def assuming(self, *conditions: "Condition") -> "Routine[Arguments, Result]":
        """An edition of the routine in which these conditions are True. A user's own routine has only one."""
        if numba.config.DISABLE_JIT or not (conditions and self.is_cached):
            return self
        if conditions not in self._editions:
            twin: Any = update_wrapper(FunctionType(self.python.__code__, self.python.__globals__), self.python)
            # The name keeps its machine code and its cache files apart from the other editions'.
            twin.__qualname__ += "".join(f"_{each.python.__name__}" for each in conditions)
            self._editions.setdefault(conditions, Routine(twin, assumed=conditions)).original = self
        return self._editions[conditions]

    @cached_property
    def argument_types(self) -> tuple[Any, ...]:
        hints = get_type_hints(self.python, include_extras=True)
        return tuple(numba_type(hint) for name, hint in hints.items() if name != "return")

    @cached_property
    def program(self) -> Any:
        """The Numba dispatcher through which Python calls the routine, with the GIL released."""
        if numba.config.DISABLE_JIT:
            return self.python
        pipeline = partial(_ProgramCompiler, assumed=self.assumed)
        program = numba.jit(nogil=True, pipeline_class=pipeline, **self._options)(self.python)
        if self.is_cached:
            program._cache = open_cache(self.python)
        with compiler_lock.global_compiler_lock, claim(self.python, PROGRAM) if self.is_cached else nullcontext():
            program.compile(self.argument_types)
        program.disable_compile()
        return program

    @property
    def address(self) -> int:
        """For `call_routine`. Where there is no machine code, it is a number that only `at` understands."""
        address = id(self) if numba.config.DISABLE_JIT or for_export.get() else self._machine_address
        self._by_address[address] = self
        return address

    @cached_property
    def _machine_address(self) -> int:
        result = self.program.overloads[self.argument_types]
        return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))

    @classmethod
    def at(cls, address: int) -> "Routine[..., Any]":
        return cls._by_address[address]  # type: ignore[no-any-return]

    @classmethod
    def named(cls, symbol: str) -> "Routine[..., Any]":
        """The routine with a stable symbol, whose module has been imported."""
        return cls._by_symbol[symbol]  # type: ignore[no-any-return]

    @cached_property
    def _numba_type_(self) -> Any:
        """Numba asks for this on meeting the routine's name in code that it is compiling."""
        returns = self.fragment.returns
        description = funcdesc.ExternalFunctionDescriptor(self.symbol, returns, self.argument_types)
        registry.cpu_target.target_context.insert_user_function(self, description, [Callee(self)])
        template = make_concrete_template(self.python.__name__, self, [signature(returns, *self.argument_types)])
        return numba.types.Function(template)

    @property
    def fragment(self) -> Fragment:
        with compiler_lock.global_compiler_lock:
            if self._fragment is None and self.is_cached:
                with claim(self.python, FRAGMENT):
                    self._fragment = self._stored_fragment() or self._compile_fragment()
            self._fragment = self._fragment or self._compile_fragment()
            return self._fragment

    def _stored_fragment(self) -> Fragment | None:
        stored = load_fragment(self.python)
        if stored is None:
            return None
        bitcode, returns, callees = stored
        return Fragment(bitcode, returns, tuple(map(self.named, callees)))

    def _compile_fragment(self) -> Fragment:
        target, flags = registry.cpu_target, compiler.Flags()
        target.options.parse_as_flags(flags, {**self._options, "no_cpython_wrapper": True})
        flags.no_compile, flags.forceinline = True, self._inline is True
        library = FragmentLibrary(target.target_context.codegen(), self.python.__name__)
        contexts = target.typing_context, target.target_context
        with _compiling():
            result = compiler.compile_extra(
                *contexts, self.python, self.argument_types, self._returns, flags, {}, library, Compiler
            )
        fragment = library.fragment(result, self.symbol, self._inline is not False)
        # The type of a walk refers to routines, and a dynamic global to this process's memory.
        portable = not (isinstance(fragment.returns, numba.types.SimpleIterableType) or library.has_dynamic_globals)
        if self.is_cached and portable and all(callee.stable for callee in fragment.callees):
            save_fragment(self.python, (fragment.bitcode, fragment.returns, list(library.callees)))
        return fragment


class Condition(Routine[[], bool]):
    """Decorates a function that returns False, except in an edition `assuming` it, where LLVM drops what it rules out.

    Code must give the same results either way.
    """

    _returns = numba.boolean  # or Numba would take the False for a constant


Assumptions = tuple[Condition, ...]


def compiled(function: Callable[Arguments, Result]) -> Routine[Arguments, Result]:
    """Compile a function on first use, for the argument types in its annotations."""
    return Routine(function)


def inlined(function: Callable[Arguments, Result]) -> Routine[Arguments, Result]:
    """Like `compiled`, for a routine on the hottest path that LLVM would think too large to copy into its callers."""
    return Routine(function, inline=True)


def not_inlined(function: Callable[Arguments, Result]) -> Routine[Arguments, Result]:
    """Like `compiled`, for a routine that must not be copied into its callers, whose registers it would use up."""
    return Routine(function, inline=False)


def _stable_symbol(function: Callable[..., Any]) -> str | None:
    """A name that means the same code in every process, if there is one."""
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    if not (function.__module__.startswith("microvolve.") and all(getattr(cell, "stable", False) for cell in cells)):
        return None
    return f"{function.__module__}.{function.__qualname__}" + "".join(f"[{cell.symbol}]" for cell in cells)


@contextmanager
def _compiling() -> Iterator[None]:
    """Numba makes millions of objects and drops few, so collecting garbage meanwhile only takes time."""
    collects = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collects:
            gc.enable()


class _ProgramCompiler(Compiler):
    def __init__(self, *arguments: Any, assumed: Assumptions) -> None:
        super().__init__(*arguments)
        self._assumed = assumed

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = ProgramLibrary(self.state.targetctx.codegen(), function.__name__)
        self.state.library.assumed = self._assumed
        self.state.library.enable_object_caching()
        with on_compile.get()(), _compiling():
            return super().compile_extra(function)
