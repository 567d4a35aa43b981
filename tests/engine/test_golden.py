"""No outcome changes unless the rules' version does."""

import pytest

from microvolve.engine import RULES_VERSION
from tests.engine import golden


def test_the_golden_outcomes_are_those_of_the_present_rules():
    assert golden.stored()["rules_version"] == RULES_VERSION


@pytest.mark.parametrize(("fight", "player"), golden.CASES)
def test_outcomes_are_the_golden_ones(fight, player):
    assert golden.digest(fight, player) == golden.stored()["digests"][fight][player]
