import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from microvolve import controllers
from microvolve.controllers.shared.arithmetic import power

PLATFORM_MATHS = re.compile(r"\b(math|np)\.(pow|exp|log|hypot|cbrt|(a|arc)?(sin|cos|tan))\w*\(|[\w)] \*\* (?!2\b)")


@given(st.floats(1, 20_000), st.floats(0, 3))
def test_powers_are_right_to_nine_digits(base, exponent):
    assert power.python(base, exponent) == pytest.approx(base**exponent, rel=1e-9)


def test_no_controller_calls_the_platforms_maths():
    folders = (Path(controllers.__file__).parent / name for name in ("built_in", "common_rules", "shared"))
    files = [file for folder in folders for file in folder.rglob("*.py")]
    assert [file.name for file in files if PLATFORM_MATHS.search(file.read_text(encoding="utf-8"))] == []
