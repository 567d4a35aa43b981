"""Enumerations that compiled code can store in records and use as indices, which Numba's own cannot be."""

from enum import EnumMeta, IntEnum
from typing import Any

from numba import types
from numba.core.imputils import lower_constant, lower_getattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import models, register_model, typeof_impl


class _EnumClass(EnumMeta):
    pass


class Enum(IntEnum, metaclass=_EnumClass):
    """Members given as `auto()` count from 0. In compiled code each is a plain constant."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return count


def bits_of(*members: Enum) -> int:
    """A set of members, for testing with `bits >> member & 1`."""
    return sum(1 << member for member in set(members))


class _EnumClassType(types.Dummy):  # type: ignore[misc]
    def __init__(self, enum: type[Enum]) -> None:
        self.values = {member.name: member.value for member in enum}
        super().__init__(f"enum({enum.__module__}.{enum.__qualname__})")


class _Members(AttributeTemplate):  # type: ignore[misc]
    key = _EnumClassType

    def generic_resolve(self, enum: _EnumClassType, name: str) -> Any:
        return types.int64 if name in enum.values else None


infer_getattr(_Members)
register_model(_EnumClassType)(models.OpaqueModel)
typeof_impl.register(_EnumClass)(lambda enum, context: _EnumClassType(enum))
typeof_impl.register(Enum)(lambda member, context: types.int64)
lower_constant(_EnumClassType)(lambda context, builder, kind, enum: context.get_dummy_value())
lower_getattr_generic(_EnumClassType)(
    lambda context, builder, enum, value, name: context.get_constant(types.int64, enum.values[name])
)
