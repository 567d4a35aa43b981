"""Charts small enough for a table's cell. Matplotlib would take seconds over the hundred that a report can need."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

SIZE = 100  # both ways; the page stretches it


@dataclass
class Sparkline:
    """SVG paths, for `sparkline` in `report.html`. Points are shares of its width and height, from bottom left."""

    bands: list[str] = field(default_factory=list)
    guides: list[str] = field(default_factory=list)
    whiskers: list[str] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    dots: list[str] = field(default_factory=list)


def path(x: ArrayLike, y: ArrayLike) -> str:
    """A path of one point is a dot."""
    points = zip(np.ravel(x) * SIZE, (1 - np.clip(np.ravel(y), 0, 1)) * SIZE, strict=True)
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points) + "h0"


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> str:
    return path(np.append(x, np.flip(x)), np.append(low, np.flip(high)))
