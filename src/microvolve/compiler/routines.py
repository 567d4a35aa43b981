"""The `compiled` decorator, and the only place that holds compiler flags.

A routine compiles once, for the types that it is annotated with. Plain `numba.njit` would optimise
and assemble each function again at every level of the call tree; here a routine called by another
stays a fragment of LLVM code, and only the program that Python calls is optimised, as a whole.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from functools import cached_property, partial, update_wrapper
from types import FunctionType
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar, get_type_hints
from weakref import WeakValueDictionary

import numba
from llvmlite.binding import Linkage, parse_assembly
from numba.core import codegen, compiler, compiler_lock, registry
from numba.core.typing.templates import make_concrete_template

from microvolve.compiler.cache import is_own, open_cache, remember_source
from microvolve.compiler.lowering import Compiler
from microvolve.compiler.records import numba_type

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# No allocator (so no reference counts), no checks for division by zero, and never fast-math.
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_RETURNING_TRUE = 'define i32 @"{}"(ptr %result, ptr %error) {{ store i8 1, ptr %result  ret i32 0 }}'

on_compile: ContextVar[Callable[[], AbstractContextManager[object]]] = ContextVar("on_compile", default=nullcontext)
"""Entered around every compilation that the disk cache cannot spare, so that a front end can say so."""


class Routine(Generic[Arguments, Result]):
    """A function that compiled code and Python can both call. `python` is the function as written.

    With `NUMBA_DISABLE_JIT=1` nothing is compiled, and that function is what runs.
    """

    _returns: Any = None  # Numba works it out
    _by_address: ClassVar[WeakValueDictionary[int, Any]] = WeakValueDictionary()

    def __init__(
        self,
        function: Callable[Arguments, Result],
        *,
        checked: bool = False,
        inline: bool | None = None,
        assumed: "Assumptions" = (),
    ) -> None:
        self.python, self.symbol = function, ""
        self._options = {**_OPTIONS, "boundscheck": checked}
        self._inline, self._assumed = inline, assumed
        self._editions: dict[Assumptions, Routine[Arguments, Result]] = {}
        update_wrapper(self, function)
        remember_source(function)

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self.program(*args, **kwargs)  # type: ignore[no-any-return]

    def assuming(self, *conditions: "Condition") -> "Routine[Arguments, Result]":
        """An edition of the routine in which these conditions are True. A user's own routine has only one."""
        if numba.config.DISABLE_JIT or not (conditions and is_own(self.python)):
            return self
        if conditions not in self._editions:
            twin: Any = update_wrapper(FunctionType(self.python.__code__, self.python.__globals__), self.python)
            # The name keeps its machine code and its cache files apart from the other editions'.
            twin.__qualname__ += "".join(f"_{each.python.__name__}" for each in conditions)
            self._editions.setdefault(conditions, Routine(twin, assumed=conditions))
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
        pipeline = partial(_ProgramCompiler, assumed=self._assumed)
        program = numba.jit(nogil=True, pipeline_class=pipeline, **self._options)(self.python)
        if is_own(self.python):
            program._cache = open_cache(self.python)
        program.compile(self.argument_types)
        program.disable_compile()
        return program

    @cached_property
    def address(self) -> int:
        """The machine address of the routine, for `call_routine`."""
        if numba.config.DISABLE_JIT:
            address = id(self)
        else:
            result = self.program.overloads[self.argument_types]
            address = int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))
        self._by_address[address] = self
        return address

    @classmethod
    def at(cls, address: int) -> "Routine[..., Any]":
        return cls._by_address[address]  # type: ignore[no-any-return]

    @cached_property
    def _numba_type_(self) -> Any:
        """Numba asks for this on meeting the routine's name in code that it is compiling."""
        target, name = registry.cpu_target, self.python.__name__
        flags = compiler.Flags()
        target.options.parse_as_flags(flags, {**self._options, "no_cpython_wrapper": True})
        flags.no_compile, flags.forceinline = True, self._inline is True
        with compiler_lock.global_compiler_lock:
            fragment = _Fragment(target.target_context.codegen(), name)
            contexts = target.typing_context, target.target_context
            result = compiler.compile_extra(
                *contexts, self.python, self.argument_types, self._returns, flags, {}, fragment, Compiler
            )
        self.symbol = result.fndesc.llvm_func_name
        if self._inline is False:
            fragment.get_function(self.symbol).add_function_attribute("noinline")
        target.target_context.insert_user_function(self, result.fndesc, [fragment])
        return numba.types.Function(make_concrete_template(name, self, [result.signature]))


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


class _Fragment(codegen.JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that is only ever linked into a program."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Program(codegen.JITCodeLibrary):  # type: ignore[misc]
    assumed: Assumptions

    def _optimize_final_module(self) -> None:
        module = self._final_module
        for condition in self.assumed:
            if any(function.name == condition.symbol for function in module.functions):
                module.link_in(parse_assembly(_RETURNING_TRUE.format(condition.symbol)))
                module.get_function(condition.symbol).linkage = Linkage.internal
        # Private fragments may be inlined, specialised and relieved of their error checks.
        for function in module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        # Numba leaves out the pass that vectorises short loops, which LLVM has unrolled by then.
        passes, builder = self._codegen._module_pass_manager(slp_vectorize=True)
        passes.run(module, builder)


class _ProgramCompiler(Compiler):
    def __init__(self, *arguments: Any, assumed: Assumptions) -> None:
        super().__init__(*arguments)
        self._assumed = assumed

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Program(self.state.targetctx.codegen(), function.__name__)
        self.state.library.assumed = self._assumed
        self.state.library.enable_object_caching()
        with on_compile.get()():
            return super().compile_extra(function)
