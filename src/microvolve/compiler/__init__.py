"""Everything that knows about Numba: typed records, the `compiled` decorator and its disk cache."""

from microvolve.compiler.intrinsics import LANES, at_most, call_controller, lowest_bit, without_lowest_bit
from microvolve.compiler.records import WORD_BYTES, Array, Float32, Grid, Int8, Int16, Record, plain, records
from microvolve.compiler.routines import Routine, compiled, inlined, on_compile
from microvolve.compiler.walks import walk

__all__ = [
    "LANES",
    "WORD_BYTES",
    "Array",
    "Float32",
    "Grid",
    "Int8",
    "Int16",
    "Record",
    "Routine",
    "at_most",
    "call_controller",
    "compiled",
    "inlined",
    "lowest_bit",
    "on_compile",
    "plain",
    "records",
    "walk",
    "without_lowest_bit",
]
