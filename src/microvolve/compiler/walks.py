"""`for` loops over anything that a cursor can step through, at the cost of the hand-written loop.

Numba's generators copy every record that they hold, which rules them out for a game's state.
"""

from collections.abc import Callable, Iterable
from typing import Any, Protocol, TypeVar

from numba import types
from numba.core import imputils
from numba.extending import intrinsic, lower_builtin, models, register_model

Owner = TypeVar("Owner")
Cursor = TypeVar("Cursor")
Item = TypeVar("Item")


class _Walker(Protocol):
    def __call__(
        self,
        advance: Callable[[Owner, Cursor], tuple[int, Cursor]],
        fetch: Callable[[Owner, int], Item],
        owner: Owner,
        cursor: Cursor,
    ) -> Iterable[Item]: ...


class _Steps(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, advance: Any, fetch: Any, owner: Any, cursor: Any, item: Any) -> None:
        self.advance, self.fetch, self.owner, self.cursor = advance, fetch, owner, cursor
        super().__init__(f"steps({advance}, {fetch})", item)


class _Walk(types.SimpleIterableType):  # type: ignore[misc]
    def __init__(self, steps: _Steps) -> None:
        super().__init__(f"walk({steps})", steps)


@register_model(_Walk)
class _WalkModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, walk: _Walk) -> None:
        super().__init__(manager, walk, [("owner", types.voidptr), ("cursor", walk.iterator_type.cursor)])


@register_model(_Steps)
class _StepsModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, steps: _Steps) -> None:
        cursor = types.EphemeralPointer(steps.cursor)
        super().__init__(manager, steps, [("owner", types.voidptr), ("cursor", cursor)])


def _walk(typing_context: Any, advance: Any, fetch: Any, owner: Any, cursor: Any) -> Any:
    """Yield `fetch(owner, index)` for each `index, cursor = advance(owner, cursor)` until it is negative."""
    item = fetch.get_call_type(typing_context, (owner, types.int64), {}).return_type
    kind = _Walk(_Steps(advance, fetch, owner, cursor, item))

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = context.make_helper(builder, kind)
        result.owner = builder.bitcast(values[2], context.get_value_type(types.voidptr))
        result.cursor = values[3]
        return result._getvalue()

    return kind(advance, fetch, owner, cursor), generate


def _begin(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    source = context.make_helper(builder, signature.args[0], values[0])
    steps = context.make_helper(builder, signature.return_type)
    steps.owner = source.owner
    steps.cursor = source._get_ptr_by_name("cursor")
    return steps._getvalue()


def _step(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    kind = signature.args[0]
    steps = context.make_helper(builder, kind, values[0])
    owner = builder.bitcast(steps.owner, context.get_value_type(kind.owner))

    def call(routine: Any, argument_type: Any, argument: Any) -> Any:
        call_type = routine.get_call_type(context.typing_context, (kind.owner, argument_type), {})
        return context.get_function(routine, call_type)(builder, (owner, argument))

    advanced = call(kind.advance, kind.cursor, builder.load(steps.cursor))
    index = builder.extract_value(advanced, 0)
    builder.store(builder.extract_value(advanced, 1), steps.cursor)
    found = builder.icmp_signed(">=", index, index.type(0))
    result.set_valid(found)
    with builder.if_then(found):
        result.yield_(call(kind.fetch, types.int64, index))


lower_builtin("getiter", _Walk)(_begin)
lower_builtin("iternext", _Steps)(imputils.iternext_impl(imputils.RefType.UNTRACKED)(_step))
walk: _Walker = intrinsic(_walk)
