"""Lengths and powers from operations that every platform rounds alike, which its `hypot` and `pow` do not."""

import math

from microvolve.compiler import compiled

ROOTS = 4  # square roots, which bring any distance on a map below 2, where both series converge quickly
LOGARITHM_TERMS, EXPONENTIAL_TERMS = 10, 16


@compiled
def magnitude(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)


@compiled
def power(base: float, exponent: float) -> float:
    """Right to nine digits for a base from 1 to 20,000 and an exponent from 0 to 3."""
    for _ in range(ROOTS):
        base = math.sqrt(base)
    ratio, series = (base - 1) / (base + 1), 0.0
    for term in range(LOGARITHM_TERMS - 1, -1, -1):
        series = series * (ratio * ratio) + 1 / (2 * term + 1)
    logarithm, result = exponent * 2 * ratio * series, 1.0
    for term in range(EXPONENTIAL_TERMS, 0, -1):
        result = 1 + result * (logarithm * (1 / term))
    for _ in range(ROOTS):
        result *= result
    return result
