"""Telling LLVM that a write to one field leaves the others alone.

Numba reaches every field through a pointer to bytes, so without this each write makes LLVM read all fields
again, and loops over two columns do not vectorise. Fields are told apart by name, so no memory may have two names:

- A record's fields do not overlap, and its padding cannot be read or written by that name.
- A link refuses memory of another layout, and a test holds overlapping links to one name.
- An array that is not a field may overlap any array, and a copy or wipe by bytes may overlap anything.
"""

from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import errors, ir, ir_utils, lowering

from microvolve.compiler.records import PADDING

ITEMS = "[]"  # of any array; those of an array field are a kind within it


def name_access(builder: Any, access: Any, path: list[str]) -> None:
    """Give a load or store a type for LLVM's type-based alias analysis."""
    node, start = builder.module.add_metadata, llvm.IntType(64)(0)
    kind = node(["microvolve"])
    for name in path:
        kind = node([name, kind, start])
    access.set_metadata("tbaa", node([kind, kind, start]))


class NamingLower(lowering.Lower):  # type: ignore[misc]
    def lower_expr(self, result: Any, expression: Any) -> Any:
        value = super().lower_expr(result, expression)
        if expression.op == "getattr":
            self._name_field(llvm.LoadInstr, expression.value, expression.attr)
        return value

    def lower_inst(self, statement: Any) -> None:
        super().lower_inst(statement)
        if isinstance(statement, ir.SetAttr):
            self._name_field(llvm.StoreInstr, statement.target, statement.attr)

    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, signature: Any) -> Any:
        item = super().lower_getitem(result, expression, array, index, signature)
        self._name_item(llvm.LoadInstr, array, signature.args[1])
        return item

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> None:
        super().lower_setitem(array, index, value, signature)
        self._name_item(llvm.StoreInstr, array, signature.args[1])

    def _name_field(self, access: type, owner: Any, field: str) -> None:
        record = self.typeof(owner.name)
        if not isinstance(record, types.Record):
            return
        if field == PADDING or (access is llvm.StoreInstr and field in getattr(record, "links", ())):
            raise errors.UnsupportedError(f"compiled code may not use {field} in this way", self.loc)
        if isinstance(record.typeof(field), types.Number | types.Boolean):
            self._name_latest(access, [field])

    def _name_item(self, access: type, array: Any, index: Any) -> None:
        kind, axes = self.typeof(array.name), index if isinstance(index, types.BaseTuple) else [index]
        if not (isinstance(kind, types.Array) and isinstance(kind.dtype, types.Number)):
            return
        if len(axes) == kind.ndim and all(isinstance(axis, types.Integer) for axis in axes):
            source = ir_utils.guard(ir_utils.get_definition, self.func_ir, array)
            owner = self.typeof(source.value.name) if getattr(source, "op", None) == "getattr" else None
            is_field = isinstance(owner, types.Record)
            self._name_latest(access, [ITEMS, source.attr] if is_field else [ITEMS])

    def _name_latest(self, access: Any, path: list[str]) -> None:
        latest = next(each for each in reversed(self.builder.block.instructions) if isinstance(each, access))
        name_access(self.builder, latest, path)
