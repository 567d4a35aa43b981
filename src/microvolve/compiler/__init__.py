"""Everything that knows about Numba: typed records, the `compiled` decorator and its disk cache."""

from microvolve.compiler.intrinsics import RUN, call_routine, companion, flip_run, lowest_bit, wipe, without_lowest_bit
from microvolve.compiler.records import PADDING, WORD_BYTES, Array, Float32, Grid, Int8, Int16, Record, plain, records
from microvolve.compiler.routines import Assumptions, Condition, Routine, apart, compiled, inlined, on_compile
from microvolve.compiler.walks import walk

__all__ = [
    "PADDING",
    "RUN",
    "WORD_BYTES",
    "Array",
    "Assumptions",
    "Condition",
    "Float32",
    "Grid",
    "Int8",
    "Int16",
    "Record",
    "Routine",
    "apart",
    "call_routine",
    "companion",
    "compiled",
    "flip_run",
    "inlined",
    "lowest_bit",
    "on_compile",
    "plain",
    "records",
    "walk",
    "wipe",
    "without_lowest_bit",
]
