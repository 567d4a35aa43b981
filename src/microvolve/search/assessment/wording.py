"""Figures as the terminal, the notebook and the report all print them."""

import math

from microvolve.games.statistics import Estimate

WHOLE_FROM = 20  # a figure of this size or more has no decimals, and each tenth of it gains one
MOST_DECIMALS = 6


def number(value: float, sign: str = "", like: float | None = None) -> str:
    """`like` is the size that decides the decimals, where several figures stand together."""
    size = min(abs(value if like is None else like), WHOLE_FROM)
    decimals = min(math.ceil(math.log10(WHOLE_FROM) - math.log10(size)), MOST_DECIMALS) if size > 0 else 1
    return f"{round(value, decimals) + 0.0:{sign},.{decimals}f}"  # adding zero turns -0.0 into 0.0


def parts(estimate: Estimate, sign: str = "", scale: float = 1) -> tuple[str, str]:
    """The figure, and its interval. Percentages have at most one decimal."""
    size = max(scale * max(map(abs, estimate.interval)), 0 if scale == 1 else WHOLE_FROM / 2)
    value, low, high = (number(scale * each, sign, size) for each in (estimate.value, *estimate.interval))
    return value, f"{low} to {high}"


def mean(estimate: Estimate) -> str:
    return "{} ({})".format(*parts(estimate))


def gain(estimate: Estimate) -> str:
    return "{} ({})".format(*parts(estimate, "+"))


def points(estimate: Estimate) -> str:
    """A gain in win rate, in percentage points."""
    return "{} ({})".format(*parts(estimate, "+", 100))


def rate(estimate: Estimate) -> str:
    return f"{estimate.value:.1%} ({100 * estimate.low:.1f} to {100 * estimate.high:.1f})"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
