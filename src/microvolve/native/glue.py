"""The one part of a library that is written as LLVM's text: its data, and a wrapper that lets C call each entry."""

from collections.abc import Sequence

from microvolve.compiler import WORD_BYTES, Routine
from microvolve.native.codegen import quoted
from microvolve.native.emitting import Program, symbol_of
from microvolve.native.entries import Visit, leave
from microvolve.native.images import LINE_BYTES, Image
from microvolve.native.signatures import signature_of
from microvolve.native.targets import Target

# A routine returns a status, which is positive if it raised. Its result and its error come back through two pointers.
_WRAPPER = """
declare hidden i32 @"{entry}"(ptr, ptr, ptr, ptr{word_types})

define {export}{result_type} @{name}({parameters}) nounwind {{
  %visit = alloca [{visit_bytes} x i8], align 8
  %result = alloca i64, align 8
  %error = alloca ptr, align 8
  store [{visit_bytes} x i8] zeroinitializer, ptr %visit, align 8
  store i64 0, ptr %result, align 8
{widenings}
  %status = call i32 @"{entry}"(ptr %result, ptr %error, ptr {library}, ptr %visit{words})
  %raised = icmp sgt i32 %status, 0
  br i1 %raised, label %explain, label %fine
explain:
  %details = load ptr, ptr %error
  %message = load ptr, ptr %details
  %address = ptrtoint ptr %message to i64
  br label %finish
fine:
  br label %finish
finish:
  %text = phi i64 [ %address, %explain ], [ 0, %fine ]
  %first = load i64, ptr %result, align 8
  call i32 @"{leave}"(ptr %result, ptr %error, ptr {library}, ptr %visit, i64 %first, i64 %text)
  %last = load i64, ptr %result, align 8
  %answer = {narrowing} i64 %last to {result_type}
  ret {result_type} %answer
}}
"""
_WIDENINGS = {"ptr": "ptrtoint", "i32": "sext", "i64": "bitcast"}
_NARROWINGS = {"ptr": "inttoptr", "i32": "trunc"}


def programs_in(image: Image) -> list[Program]:
    return [Routine.at(address) for address in dict.fromkeys(image.programs.values())]


def glue(image: Image, root: int, entries: Sequence[Program], target: Target) -> str:
    """`root` is the offset of the `Library` in its image."""
    declarations = [f'declare hidden i32 @"{symbol_of(program)}"()' for program in programs_in(image)]
    declarations.append(f'declare hidden i32 @"{symbol_of(leave)}"(ptr, ptr, ptr, ptr, i64, i64)')
    wrappers = [_wrapper(entry, _in_data(root), target) for entry in entries]
    return "\n".join([*declarations, _data(image, target), *wrappers])


def _in_data(offset: int) -> str:
    return f"getelementptr (i8, ptr @data, i32 {offset})"


def _data(image: Image, target: Target) -> str:
    """The system's loader fills in the addresses. Each has a whole word, of which a narrow one is the lower half."""
    pointers = {word: _in_data(int(image.words[word])) for word in image.links.tolist()}
    pointers |= {word: f'@"{symbol_of(Routine.at(address))}"' for word, address in image.programs.items()}
    content, parts, done = image.words.tobytes(), [], 0
    for word in sorted(pointers):
        parts += [_bytes(content[done : word * WORD_BYTES]), ("ptr", pointers[word])]
        parts += [("i32", "0")] * target.is_narrow
        done = (word + 1) * WORD_BYTES
    parts.append(_bytes(content[done:]))
    kinds, values = ", ".join(kind for kind, _ in parts), ", ".join(f"{kind} {value}" for kind, value in parts)
    return f"@data = internal global <{{ {kinds} }}> <{{ {values} }}>, align {LINE_BYTES}"


def _bytes(content: bytes) -> tuple[str, str]:
    return f"[{len(content)} x i8]", quoted(content)


def _machine_type(c_type: str) -> str:
    return "ptr" if c_type.endswith("*") else "i64" if c_type == "int64_t" else "i32"


def _wrapper(entry: Program, library: str, target: Target) -> str:
    signature = signature_of(entry)
    kinds, result = list(map(_machine_type, signature.arguments.values())), _machine_type(signature.result)
    return _WRAPPER.format(
        name=signature.name,
        entry=symbol_of(entry),
        leave=symbol_of(leave),
        library=library,
        export="dllexport " if target.is_windows else "",
        visit_bytes=Visit.dtype.itemsize,
        parameters=", ".join(f"{kind} %given{number}" for number, kind in enumerate(kinds)),
        widenings="\n".join(
            f"  %word{number} = {_WIDENINGS[kind]} {kind} %given{number} to i64" for number, kind in enumerate(kinds)
        ),
        word_types=", i64" * len(kinds),
        words="".join(f", i64 %word{number}" for number in range(len(kinds))),
        narrowing=_NARROWINGS[result],
        result_type=result,
    )
