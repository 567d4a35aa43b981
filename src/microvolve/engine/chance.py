"""Random streams (SplitMix64). A game's streams depend on its seed and number alone."""

import numpy as np

from microvolve.compiler import Record, compiled

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIXER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIXER = np.uint64(0x94D049BB133111EB)
_DRAW_BITS = 31


class Stream(Record):
    state: int


@compiled
def _next_bits(stream: Stream) -> int:
    """The sums and products wrap round, which NumPy's operators would warn of in plain Python."""
    bits = np.add(np.uint64(stream.state), _GOLDEN)
    stream.state = int(np.int64(bits))
    bits = np.multiply(bits ^ bits >> np.uint64(30), _FIRST_MIXER)
    bits = np.multiply(bits ^ bits >> np.uint64(27), _SECOND_MIXER)
    return int(np.int64(bits ^ bits >> np.uint64(31)))


@compiled
def seed_stream(stream: Stream, seed: int, game_number: int, purpose: int) -> None:
    stream.state = seed
    stream.state = _next_bits(stream) ^ game_number
    stream.state = _next_bits(stream) ^ purpose
    stream.state = _next_bits(stream)


@compiled
def draw(stream: Stream, low: int, high: int) -> int:
    """A whole number from low to high, both included."""
    return low + ((_next_bits(stream) % (1 << _DRAW_BITS)) * (high - low + 1) >> _DRAW_BITS)


@compiled
def draw_fraction(stream: Stream) -> float:
    """A number from 0 up to, not including, 1."""
    return (_next_bits(stream) % (1 << _DRAW_BITS)) / (1 << _DRAW_BITS)
