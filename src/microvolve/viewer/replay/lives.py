"""When each unit came and went. A slot of the recording can hold several units, one after another."""

from typing import NamedTuple

import numpy as np

from microvolve.engine.view.world import NOBODY
from microvolve.viewer.replay.recording import Recording


class Life(NamedTuple):
    slot: int
    born: int  # its first sample
    end: int  # the sample after its last; the number of samples if it survived
    killer: int  # a slot, or NOBODY


def lives_of(recording: Recording) -> list[Life]:
    """By slot and then by time. A unit that changes its type or owner lives on."""
    alive, columns = recording.alive, recording.columns
    same_unit = (np.diff(columns["serial"], axis=0) == 0) | (np.diff(columns["player"], axis=0) != 0)
    lives_on, never = alive[:-1] & alive[1:] & same_unit, np.zeros_like(alive[:1])
    slots, firsts = np.nonzero((alive & ~np.concatenate([never, lives_on])).T)
    _, lasts = np.nonzero((alive & ~np.concatenate([lives_on, never])).T)
    return [
        Life(slot, first, last + 1, _killer(recording, slot, last + 1))
        for slot, first, last in zip(slots.tolist(), firsts.tolist(), lasts.tolist(), strict=True)
    ]


def _killer(recording: Recording, slot: int, end: int) -> int:
    """It is lost if another unit has taken the slot by then."""
    return (
        NOBODY
        if end == len(recording.frames) or recording.alive[end, slot]
        else int(recording.columns["killer"][end, slot])
    )
