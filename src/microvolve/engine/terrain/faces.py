"""The faces of cliffs, as rectangles one cell thick, which is all of a cliff that a unit can meet."""

import numpy as np
from numpy.typing import NDArray

from microvolve.scenario.ground.schema import CELL_PX


def cliff_faces(cliffs: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Rows of left, top, right and bottom, as a wall's. Each straight face lies whole in one rectangle."""
    if not cliffs.any():
        return np.empty((0, 4), np.int64)
    padded = np.pad(cliffs, 1, constant_values=True)
    level = cliffs & ~(padded[:-2, 1:-1] & padded[2:, 1:-1])
    upright = cliffs & ~(padded[1:-1, :-2] & padded[1:-1, 2:])
    # A face of one cell needs no rectangle if that of another face holds it.
    upright &= ~(level & _alone(upright.T).T)
    level &= ~(upright & _alone(level))
    return np.concatenate([_runs(level), _runs(upright.T)[:, [1, 0, 3, 2]]]) * CELL_PX


def _alone(cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
    padded = np.pad(cells, ((0, 0), (1, 1)))
    return ~(padded[:, :-2] | padded[:, 2:])


def _runs(cells: NDArray[np.bool_]) -> NDArray[np.int64]:
    rows, columns = np.nonzero(np.diff(cells, prepend=False, append=False))
    return np.stack([columns[::2], rows[::2], columns[1::2], rows[::2] + 1], axis=1)
