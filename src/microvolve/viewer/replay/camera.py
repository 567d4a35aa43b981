"""Where the action is: the part of the map that the page follows and the GIF shows."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from microvolve.engine.model.abilities import CARRIED
from microvolve.engine.view.world import NOBODY
from microvolve.viewer.replay.recording import Recording

MARGIN_PX = 56
LEAST_PX = 380
STEADYING_FRAMES = 36


def track_action(recording: Recording) -> NDArray[np.float64]:
    """Centre x, centre y, width and height by sample. It moves smoothly, and always holds the busy units."""
    busy, frames = _busy(recording), recording.frames
    reach = max(STEADYING_FRAMES // int(frames[1] - frames[0]), 1)
    centres, sizes = [], []
    for places in (recording.columns["x"], recording.columns["y"]):
        high, low = (sign * _envelope(np.where(busy, sign * places, -np.inf).max(axis=1), reach) for sign in (1, -1))
        centres.append((low + high) / 2)
        sizes.append(np.maximum(high - low + 2 * MARGIN_PX, LEAST_PX))
    return np.stack([*centres, *sizes], axis=1)


def _busy(recording: Recording) -> NDArray[np.bool_]:
    """By [sample, unit]: those that move, attack, are attacked or have a goal, and each side's nearest to the other.

    A side that only stands by while the other travels is left out.
    """
    x, y, target = (recording.columns[name] for name in ("x", "y", "target"))
    present = recording.alive & (recording.columns["status"] & CARRIED == 0)
    present[-1] = present[-2]  # so that each side always has someone
    busy = (np.diff(x, axis=0, prepend=x[:1]) != 0) | (np.diff(y, axis=0, prepend=y[:1]) != 0) | (target != NOBODY)
    samples, hunters = np.nonzero(present & (target != NOBODY))
    busy[samples, target[samples, hunters]] = True
    travellers = recording.goals[:, 0]
    busy[:, travellers] = True
    for player in set(recording.players[travellers].tolist()) or range(2):
        own, other = present & (recording.players == player), present & (recording.players != player)
        towards = other | ~other.any(axis=1, keepdims=True)  # a game can go on with one side off the field
        dx, dy = (places - places.mean(axis=1, where=towards, keepdims=True) for places in (x, y))
        busy[np.arange(len(busy)), np.where(own, dx * dx + dy * dy, np.inf).argmin(axis=1)] = True
    return busy & present  # type: ignore[no-any-return]


def _envelope(values: NDArray[np.float64], reach: int) -> NDArray[np.float64]:
    """A smooth curve that is nowhere below the values: the running mean of their running maximum."""
    for combine in (np.max, np.mean):
        values = combine(sliding_window_view(np.pad(values, reach, "edge"), 2 * reach + 1), axis=1)
    return values
