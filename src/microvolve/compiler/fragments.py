"""Fragments: the LLVM code of single routines, which programs are linked from.

Most of a compilation is Numba's own work on each routine. A fragment is kept on disk, so that work is done once for
all the programs and editions that use it, and several processes can share it out.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from llvmlite.binding import Linkage, ModuleRef, parse_assembly, parse_bitcode
from numba.core import codegen

_RETURNING_TRUE = 'define i32 @"{}"(ptr %result, ptr %error) {{ store i8 1, ptr %result  ret i32 0 }}'


class Part(Protocol):
    """What linking needs of a routine."""

    symbol: str
    stable: bool  # the symbol means the same in every process

    @property
    def fragment(self) -> "Fragment": ...


@dataclass(frozen=True)
class Fragment:
    bitcode: bytes  # it defines the routine's symbol, and only declares those of its callees
    returns: Any  # a Numba type
    callees: tuple[Part, ...]


def link(routines: Iterable[Part], assumed: Sequence[Part] = ()) -> ModuleRef:
    """One module, not yet optimised, with these routines and all that they call. Assumed conditions return True."""
    modules, waiting = {}, list(routines)
    while waiting:
        routine = waiting.pop()
        if routine.symbol in modules:
            continue
        if routine in assumed:
            modules[routine.symbol] = parse_assembly(_RETURNING_TRUE.format(routine.symbol))
        else:
            modules[routine.symbol] = parse_bitcode(routine.fragment.bitcode)
            waiting += routine.fragment.callees
    return _merged([modules[symbol] for symbol in sorted(modules)])


def _merged(modules: list[ModuleRef]) -> ModuleRef:
    """By halves, since LLVM reads through the whole of a module each time that another is linked into it."""
    if len(modules) == 1:
        return modules[0]
    first = _merged(modules[: len(modules) // 2])
    first.link_in(_merged(modules[len(modules) // 2 :]))
    return first


def relink(module: ModuleRef, linkage: Linkage, but: Iterable[str] = ()) -> None:
    """Give a linkage to every function that a module defines, but for some."""
    spared = set(but)
    for function in module.functions:
        if not function.is_declaration and function.name not in spared and function.linkage != Linkage.internal:
            function.linkage = linkage


class Callee:
    """Stands for a routine wherever Numba expects the library of a function that is called."""

    _reload_init = ()

    def __init__(self, routine: Part) -> None:
        self.routine = routine

    def _ensure_finalized(self) -> None:
        pass

    def _get_module_for_linking(self) -> ModuleRef:
        """For a user's function, which plain Numba compiles."""
        module = link([self.routine])
        relink(module, Linkage.linkonce_odr)
        return module


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """It notes the routines that its code calls, where Numba would link in each with all of its own callees."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.callees: dict[str, Part] = {}

    def add_linking_library(self, library: Any) -> None:
        if isinstance(library, Callee):
            self.callees[library.routine.symbol] = library.routine
        else:
            super().add_linking_library(library)

    def _optimize_functions(self, module: ModuleRef) -> None:
        """Only whole programs are optimised, so that a fragment suits any processor."""
        module.data_layout = self._codegen._data_layout


class FragmentLibrary(_Library):
    """It makes no machine code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def fragment(self, result: Any, symbol: str, may_inline: bool) -> Fragment:
        """Numba's names for functions differ from one process to the next, so none of them is left visible."""
        self._ensure_finalized()
        function = self.get_function(result.fndesc.llvm_func_name)
        function.name = symbol
        if not may_inline:
            function.add_function_attribute("noinline")
        relink(self._final_module, Linkage.internal, but=[symbol])
        return Fragment(self._final_module.as_bitcode(), result.signature.return_type, tuple(self.callees.values()))


class ProgramLibrary(_Library):
    """The machine code of a routine that Python calls, optimised as a whole with all that it calls."""

    assumed: Sequence[Part]

    def _optimize_final_module(self) -> None:
        module = self._final_module
        entries = [function.name for function in module.functions if function.linkage == Linkage.external]
        if self.callees:
            module.link_in(link(self.callees.values(), self.assumed))
        # Private functions may be inlined, specialised and relieved of their error checks.
        relink(module, Linkage.internal, but=set(entries) - set(self.callees))
        # Numba leaves out the pass that vectorises short loops, which LLVM has unrolled by then.
        passes, builder = self._codegen._module_pass_manager(slp_vectorize=True)
        passes.run(module, builder)
