"""The checks that are written into a user's code. Each has a plain form, for debugging, and a compiled one."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from microvolve.compiler import Record
from microvolve.controllers.shared.wayfinding import Wayfinder
from microvolve.engine.model.unit_types import UnitType
from microvolve.engine.view.squad import Member, Squad
from microvolve.engine.view.world import Side, Unit, World
from microvolve.errors import InputError

Test = Callable[[Any, Any], Any]

_WHOLE_NUMBERS_END = 2.0**63
_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True}


def nested(dtype: np.dtype[Any]) -> Iterator[Any]:
    """A record's layout, and those of all the records inside it."""
    if dtype.names:
        yield dtype
        for name in dtype.names:
            yield from nested(dtype[name].base)


GAME_RECORDS = tuple(
    dtype for record in (World, Squad, Wayfinder, Unit, UnitType, Side, Member) for dtype in nested(record.dtype)
)

# These arrays are sized for the largest game, and past the part in use they hold leftovers of earlier ones.
INTERNAL_FIELDS = {name for dtype in GAME_RECORDS for name in dtype.names or () if dtype[name].shape}
INTERNAL_FIELDS -= {"units", "sides"}


def plain_checks(parameters: type[Record]) -> dict[str, Any]:
    """The checks by the names that the rewritten code calls them."""
    tests: dict[str, Test] = {
        "outside": _outside,
        "lacks": _lacks,
        "beyond": _beyond,
        "equals": _equals,
        "is_nan": _is_nan,
        "is_unusable": _is_unusable,
        "does_not_fit": _does_not_fit,
        "is_enemy": _is_enemy,
    }
    tests |= {"is_none": _is_none, "is_games": _is_games, "is_given": _is_one_of([*GAME_RECORDS, parameters.dtype])}
    others = {"guard": _guard, "units": _units, "always": True}
    return {f"_mv_{name}": each for name, each in (tests | others).items()}


def compiled_checks(parameters: type[Record]) -> dict[str, Any]:
    return plain_checks(parameters) | {"_mv_guard": _compiled_guard, "_mv_units": _compiled_units}


def _guard(value: Any, test: Test | None, detail: Any, message: str) -> Any:
    """Return the value, unless `test(value, detail)` holds. With no test, the detail is the verdict."""
    if test(value, detail) if test else detail:
        raise InputError(message)
    return value


def _type_guard(typing_context: Any, value: Any, test: Any, detail: Any, message: Any) -> Any:
    """The message is a constant, because compiled code can raise nothing else without an allocator."""
    if not isinstance(message, types.StringLiteral):
        return None
    value, detail = types.unliteral(value), types.unliteral(detail)
    call = None if test == types.none else test.get_call_type(typing_context, (value, detail), {})

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        broken = context.get_function(test, call)(builder, (values[0], values[2])) if call else values[2]
        with cgutils.if_unlikely(builder, broken):
            context.call_conv.return_user_exc(builder, InputError, (message.literal_value,))
        return values[0]

    return value(value, test, detail, message), generate


_compiled_guard = intrinsic(prefer_literal=True)(_type_guard)
_either_way: Callable[[Test], Test] = register_jitable(**_OPTIONS)


@_either_way
def _equals(value: Any, other: Any) -> Any:
    return value == other


def _never(value: Any, detail: Any) -> Any:
    return False


def _for_floats(test: Test) -> Test:
    """Like `_either_way`, for a test that is False of anything but a float."""

    def of_any(value: Any, detail: Any) -> Any:
        return isinstance(value, float) and test(value, detail)

    def compile_test(value: Any, detail: Any) -> Test:
        return test if isinstance(value, types.Float) else _never

    overload(of_any, jit_options=_OPTIONS)(compile_test)
    return of_any


@_for_floats
def _is_nan(value: Any, detail: Any) -> Any:
    return value != value


@_for_floats
def _is_unusable(value: Any, detail: Any) -> Any:
    """Whether no whole number stands for it."""
    return not abs(value) < _WHOLE_NUMBERS_END


def _does_not_fit(value: Any, detail: Any) -> Any:
    """The detail is what the place that the value is meant for holds now."""
    return _is_unusable(value, detail)


def _compile_does_not_fit(value: Any, detail: Any) -> Test:
    return _does_not_fit if isinstance(detail, types.Integer) else _never


def _is_enemy(value: Any, detail: Any) -> Any:
    """The detail is the squad."""
    return value.side != detail.side


def _compile_is_enemy(value: Any, detail: Any) -> Test:
    """Arguments of the wrong types are left for the call itself to refuse."""
    have_sides = all("side" in getattr(getattr(each, "type", each), "fields", ()) for each in (value, detail))
    return _is_enemy if have_sides else _never


@_either_way
def _is_none(value: Any, unused: Any) -> Any:
    return value is None


@_either_way
def _beyond(value: Any, limit: Any) -> Any:
    return not 0 <= value < limit


@_either_way
def _lacks(items: Any, index: Any) -> Any:
    return _outside(index, items)


def _outside(index: Any, items: Any) -> bool:
    """Negative indices count as outside: in a controller, one is nearly always NOBODY."""
    if isinstance(items, np.ndarray) and isinstance(index, tuple):
        return any(not 0 <= each < size for each, size in zip(index, items.shape, strict=False))
    is_sequence = isinstance(items, np.ndarray | tuple | list)
    return is_sequence and isinstance(index, int | np.integer) and not 0 <= index < len(items)


def _compile_outside(index: Any, items: Any) -> Any:
    def outside_grid(index: Any, items: Any) -> bool:
        for axis in range(len(index)):
            if not 0 <= index[axis] < items.shape[axis]:
                return True
        return False

    def outside_row(index: Any, items: Any) -> bool:
        return not 0 <= index < len(items)

    return outside_grid if isinstance(index, types.BaseTuple) else outside_row


def _units(owner: Any) -> Any:
    """`owner.units`, cut down to the units that are in this game if the owner is the world."""
    is_world = getattr(owner, "dtype", None) == World.dtype
    return owner.units[: owner.unit_count] if is_world else owner.units


def _type_units(typing_context: Any, owner: Any) -> Any:
    """An intrinsic, because without an allocator no compiled function may return a slice."""
    field = typing_context.resolve_getattr(owner, "units")
    if field is None:
        return None
    is_world = owner == World._numba_type_
    result = types.Array(field.dtype, 1, "C") if is_world else field

    def unit_count(world: World) -> int:
        return world.unit_count

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        units = context.get_getattr(owner, "units")(context, builder, owner, values[0], "units")
        if not is_world:
            return units
        array = context.make_array(result)(context, builder, units)
        array.nitems = context.compile_internal(builder, unit_count, types.int64(owner), values)
        array.shape = cgutils.pack_array(builder, [array.nitems])
        return array._getvalue()

    return result(owner), generate


_compiled_units = intrinsic(_type_units)


def _is_one_of(dtypes: Iterable[np.dtype[Any]]) -> Test:
    """Return a test for these records and for arrays of them. Compiled, it is a constant."""
    listed = set(dtypes)

    def test(value: Any, unused: Any) -> bool:
        return getattr(value, "dtype", None) in listed

    def compile_test(value: Any, unused: Any) -> Any:
        kind = value.type if isinstance(value, types.Optional) else value
        item = kind.dtype if isinstance(kind, types.Array) else kind
        answer = item in (World._numba_type_, Squad._numba_type_, *map(numba.from_dtype, listed))

        def constant(value: Any, unused: Any) -> bool:
            return answer

        return constant

    overload(test, jit_options=_OPTIONS)(compile_test)
    return test


overload(_outside, jit_options=_OPTIONS)(_compile_outside)
overload(_is_enemy, jit_options=_OPTIONS)(_compile_is_enemy)
overload(_does_not_fit, jit_options=_OPTIONS)(_compile_does_not_fit)
_is_games = _is_one_of(GAME_RECORDS)
