"""`for` loops over anything that a cursor can step through, at the cost of the hand-written loop.

Numba's generators copy every record that they hold, which rules them out for a game's state.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from numba import types
from numba.core import cgutils, imputils
from numba.extending import lower_builtin, models, register_model

from microvolve.compiler.intrinsics import lowered_as

Owner = TypeVar("Owner")
Source = TypeVar("Source")
Cursor = TypeVar("Cursor")
Item = TypeVar("Item")

_POINTERS = [("owner", types.voidptr), ("source", types.voidptr)]


class _Steps(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, advance: Any, fetch: Any, records: tuple[Any, Any], cursor: Any, item: Any) -> None:
        self.advance, self.fetch, self.records, self.cursor = advance, fetch, records, cursor
        super().__init__(f"steps({advance}, {fetch})", item)


class _Walk(types.SimpleIterableType):  # type: ignore[misc]
    def __init__(self, steps: _Steps) -> None:
        super().__init__(f"walk({steps})", steps)


@register_model(_Walk)
class _WalkModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, walk: _Walk) -> None:
        super().__init__(manager, walk, [*_POINTERS, ("cursor", walk.iterator_type.cursor)])


@register_model(_Steps)
class _StepsModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, steps: _Steps) -> None:
        cursor = types.EphemeralPointer(steps.cursor)
        super().__init__(manager, steps, [*_POINTERS, ("cursor", cursor)])


def _walk(typing_context: Any, advance: Any, fetch: Any, owner: Any, source: Any, cursor: Any) -> Any:
    item = fetch.get_call_type(typing_context, (owner, types.int64), {}).return_type
    kind = _Walk(_Steps(advance, fetch, (owner, source), cursor, item))

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = context.make_helper(builder, kind)
        result.owner, result.source = (builder.bitcast(each, cgutils.voidptr_t) for each in values[2:4])
        result.cursor = values[4]
        return result._getvalue()

    return kind(advance, fetch, owner, source, cursor), generate


@lowered_as(_walk)
def walk(
    advance: Callable[[Owner, Source, Cursor], tuple[int, Cursor]],
    fetch: Callable[[Owner, int], Item],
    owner: Owner,
    source: Source,
    cursor: Cursor,
) -> Iterable[Item]:
    """Yield an item for each index that `advance` finds, until that is negative. `owner` and `source` are records."""
    while True:
        index, cursor = advance(owner, source, cursor)
        if index < 0:
            return
        yield fetch(owner, index)


def _begin(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    begun = context.make_helper(builder, signature.args[0], values[0])
    steps = context.make_helper(builder, signature.return_type)
    steps.owner, steps.source = begun.owner, begun.source
    steps.cursor = begun._get_ptr_by_name("cursor")
    return steps._getvalue()


def _step(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    kind = signature.args[0]
    steps = context.make_helper(builder, kind, values[0])
    owner, source = (
        (each, builder.bitcast(pointer, context.get_value_type(each)))
        for each, pointer in zip(kind.records, (steps.owner, steps.source), strict=True)
    )

    def call(routine: Any, *arguments: tuple[Any, Any]) -> Any:
        argument_types, values = zip(*arguments, strict=True)
        call_type = routine.get_call_type(context.typing_context, argument_types, {})
        return context.get_function(routine, call_type)(builder, values)

    advanced = call(kind.advance, owner, source, (kind.cursor, builder.load(steps.cursor)))
    index = builder.extract_value(advanced, 0)
    builder.store(builder.extract_value(advanced, 1), steps.cursor)
    found = builder.icmp_signed(">=", index, index.type(0))
    result.set_valid(found)
    with builder.if_then(found):
        result.yield_(call(kind.fetch, owner, (types.int64, index)))


lower_builtin("getiter", _Walk)(_begin)
lower_builtin("iternext", _Steps)(imputils.iternext_impl(imputils.RefType.UNTRACKED)(_step))
