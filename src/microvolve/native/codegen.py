"""From LLVM's code to an object file for any processor. It needs no Numba, so other processes can soon join in."""

import pickletools
import re
import sys
from contextlib import suppress
from pathlib import Path

from llvmlite import binding as llvm

from microvolve.native.targets import TARGETS, Target

_PYTHONS_OWN = re.compile(r"_?Py|_?numba[_.]|NRT_")  # the names of what only a running Python has
_PICKLED_ERROR = re.compile(r'^(@"?\.const\.pickledata\.\S+ = [^\n]*?i8\] )c"([^"]*)"', re.MULTILINE)
_ESCAPE = re.compile(rb"\\(\\|[0-9A-F]{2})")


class NeedsPythonError(Exception):
    pass


def quoted(content: bytes) -> str:
    """Bytes as a constant in LLVM's text."""
    return 'c"\\' + content.hex("\\") + '"' if content else 'c""'


class Generator:
    """Without `optimise`, it finishes several times sooner, and the code runs several times slower."""

    def __init__(self, target: Target, optimise: bool) -> None:
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        self.target, self.optimise, self._level = target, optimise, 3 if optimise else 0
        self._machine = llvm.Target.from_triple(target.triple).create_target_machine(
            cpu=target.cpu, opt=self._level, reloc="static" if target.is_windows else "pic", codemodel="small"
        )

    def object_file(self, module: llvm.ModuleRef) -> bytes:
        module.triple, module.data_layout = self.target.triple, str(self._machine.target_data)
        self._run_passes(module)
        things = [*module.functions, *module.global_variables]
        if needed := [each.name for each in things if each.is_declaration and _PYTHONS_OWN.match(each.name)]:
            raise NeedsPythonError(needed[0])
        if any(each.name.startswith(".const.pickledata") for each in things):
            module = llvm.parse_assembly(_PICKLED_ERROR.sub(_as_message, str(module)))
        return bytes(self._machine.emit_object(module))

    def _run_passes(self, module: llvm.ModuleRef) -> None:
        tuning = llvm.create_pipeline_tuning_options(speed_level=self._level)
        tuning.loop_vectorization = tuning.slp_vectorization = True
        builder = llvm.create_pass_builder(self._machine, tuning)
        if self.optimise:
            passes = builder.getModulePassManager()
        else:
            passes = llvm.create_new_module_pass_manager()
            passes.add_sroa_pass()
            passes.add_simplify_cfg_pass()
            passes.add_global_dead_code_eliminate_pass()
        passes.run(module, builder)


def _as_message(constant: re.Match[str]) -> str:
    """Numba raises an error by pointing to a pickle of it. C is given the error's text in the pickle's place."""
    pickled = _ESCAPE.sub(
        lambda code: b"\\" if code[1] == b"\\" else bytes.fromhex(code[1].decode()), constant[2].encode()
    )
    words = []  # the module of its class, the class, and then any message
    with suppress(ValueError):  # the pickle's checksum has a name like it
        words = [argument for _, argument, _ in pickletools.genops(pickled) if isinstance(argument, str)]
    message = ": ".join(words[1:3]).encode()
    return constant[1] + quoted(message[: len(pickled) - 1].ljust(len(pickled), b"\0"))


def assist() -> None:
    """The arguments are a target, 1 to optimise, and files of bitcode. Take each that no other process has taken."""
    target, optimise, *files = sys.argv[1:]
    generator = Generator(TARGETS[target], optimise == "1")
    for file in map(Path, files):
        take_job(generator, file)


def take_job(generator: Generator, bitcode: Path) -> None:
    """The object file appears beside the bitcode, whole or not at all."""
    try:
        bitcode.with_suffix(".taken").touch(exist_ok=False)
    except FileExistsError:
        return
    do_job(generator, bitcode)


def do_job(generator: Generator, bitcode: Path) -> None:
    draft = bitcode.with_suffix(".part")
    draft.write_bytes(generator.object_file(llvm.parse_bitcode(bitcode.read_bytes())))
    draft.replace(bitcode.with_suffix(".o"))
