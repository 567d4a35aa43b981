"""A run's seeds. Each purpose has its own, so that no game that chose a champion also tests it."""

from typing import NamedTuple

import numpy as np


class Seeds(NamedTuple):
    """New ones go last, which leaves the others as they are."""

    optimizer: int
    training: int
    race: int
    playoff: int
    test: int
    pruning: int
    held_out: int


def seeds_of(seed: int) -> Seeds:
    return Seeds(*(np.random.SeedSequence(seed).generate_state(len(Seeds._fields)) >> 1).tolist())
