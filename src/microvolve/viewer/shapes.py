"""The drawing of each kind of unit, which the page and the GIF share.

`shapes.toml` writes a part as a tone of `palette.tones_of`, a form, and points as x,y in tenths of the unit's radius.
The unit faces up, and y runs down. Every form but `one` is mirrored from left to right:

- `half` is the right half of an outline, and `pair` a whole outline beside its mirror image.
- `blob` and `lobes` are the same two with their corners rounded.
- `box` takes two corners, and `oval` a centre and two radii.
- `limb` takes a width and then a path, along which it tapers to a point.
- `star` and `ring` take a number of corners, and then the outer and inner radius.
"""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from microvolve.scenario.ground.obstacles import Obstacle, obstacle_types
from microvolve.scenario.specs import UnitSpec, WeaponSpec

Path = NDArray[np.complex128]  # points as x + iy
Outline = tuple[tuple[float, float], ...]

OVAL_CORNERS = 16
ROUNDINGS = 2
BLOW_RANGE_PX = 32  # a weapon of no longer range is drawn as a blow
LEAST_RADIUS_PX = 5  # a Scarab's box is smaller than it looks
_STYLE_OF_DELIVERY = {
    **dict.fromkeys(("thrown", "homing", "bouncing", "scattering", "launched"), "missile"),  # only what flies is drawn
    "line": "spines",
    "flame": "flame",
    "suicide": "blast",
}


class Part(NamedTuple):
    tone: str
    outline: Outline  # in pixels from the unit's centre


@dataclass(frozen=True, eq=False)
class Drawing:
    """Parts are painted in their order, and the turret's last."""

    radius: float
    turns: bool
    parts: tuple[Part, ...]
    turret: tuple[Part, ...]


def drawing_of(kind: UnitSpec) -> Drawing:
    """A user's unit looks like the one that it is based on."""
    return _drawing(_name_of(kind.bwapi_id), tuple(kind.box))


def obstacle_drawing(obstacle: Obstacle) -> Drawing:
    return _drawing(obstacle.type, tuple(obstacle_types()[obstacle.type]))


@lru_cache(maxsize=512)
def _drawing(name: str, box: tuple[int, ...]) -> Drawing:
    """`box` is the unit's reach from its centre: left, up, right and down."""
    entry, (left, up, right, down) = _table()[name], box
    radius = max((sum(box) + 2) / 4, LEAST_RADIUS_PX)
    written, stretch, centre = entry["parts"], np.array([radius, radius]), np.zeros(2)
    if "base" in entry:
        written = _table()["bases"][entry["base"]] + written
        stretch, centre = np.array([left + right + 1, up + down + 1]) / 2, np.array([right - left, down - up]) / 2
    parts, turret = (read_parts(texts, stretch, centre, digits=1) for texts in (written, entry.get("turret", [])))
    return Drawing(radius, "base" not in entry, parts, turret)


def read_parts(texts: list[str], stretch: ArrayLike = 1, centre: ArrayLike = 0, digits: int = 3) -> tuple[Part, ...]:
    """`stretch` is the radius, across and down."""
    paths = [(tone, np.stack([path.real, path.imag], axis=1)) for text in texts for tone, path in _read(text)]
    placed = [(tone, np.round(np.add(np.multiply(points / 10, stretch), centre), digits)) for tone, points in paths]
    return tuple(Part(tone, tuple(map(tuple, points.tolist()))) for tone, points in placed)


def weapon_name(kind: UnitSpec, air: bool) -> str | None:
    """Only a stock unit's weapons have names."""
    names = _table()[_name_of(kind.bwapi_id)].get("weapons") if kind.name == kind.stock_name else None
    return names[-1 if air else 0] if names else None


def shot_style(weapon: WeaponSpec) -> str:
    """How an attack is drawn: as one of the styles below, or as a blow, shell or tracer."""
    if weapon.delivery in _STYLE_OF_DELIVERY:
        return _STYLE_OF_DELIVERY[weapon.delivery]
    if weapon.range <= BLOW_RANGE_PX:
        return "blow"
    return "shell" if weapon.splash and not weapon.air_splash else "tracer"


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((files("microvolve.viewer") / "shapes.toml").read_text(encoding="utf-8"))


@cache
def _name_of(bwapi_id: int) -> str:
    return next((name for name, entry in _table().items() if entry.get("id") == bwapi_id), "unknown")


def _read(text: str) -> list[tuple[str, Path]]:
    tone, form, *words = text.split()
    points = np.array([complex(*map(float, word.split(","))) for word in words])
    return [(tone, path) for path in _FORMS[form](points)]


def _mirrored(path: Path) -> Path:
    return -path.conj()[::-1]


def _joined(half: Path) -> Path:
    return np.concatenate([half, _mirrored(half[half.real != 0])])


def _paired(path: Path) -> list[Path]:
    """A part that lies along the middle is its own mirror image."""
    return [path] if abs(path.real.mean()) < 0.01 else [path, _mirrored(path)]


def _rounded(path: Path) -> Path:
    """Chaikin's corner cutting."""
    for _ in range(ROUNDINGS):
        following = np.roll(path, -1)
        path = np.stack([0.75 * path + 0.25 * following, 0.25 * path + 0.75 * following], axis=1).ravel()
    return path


def _box(corner: complex, opposite: complex) -> Path:
    return np.array([corner, complex(opposite.real, corner.imag), opposite, complex(corner.real, opposite.imag)])


def _circle(corners: int) -> Path:
    """Of radius 1, from the top."""
    return -1j * np.exp(2j * np.pi * np.arange(corners) / corners)


def _oval(centre: complex, radii: complex) -> Path:
    circle = _circle(OVAL_CORNERS)
    return np.asarray(centre + circle.real * radii.real + 1j * circle.imag * radii.imag, complex)


def _limb(width: float, spine: Path) -> Path:
    along = np.gradient(spine)
    across = 1j * along / abs(along) * width / 2 * np.sqrt(np.linspace(1, 0, len(spine)))
    return np.concatenate([spine + across, (spine - across)[-2::-1]])


def _star(points: int, radii: complex) -> Path:
    return np.asarray(_circle(2 * points) * np.tile([radii.real, radii.imag], points), complex)


def _ring(corners: int, radii: complex) -> Path:
    """Round the outside, and back round the inside."""
    round_once = np.append(_circle(corners), -1j)
    return np.concatenate([round_once * radii.real, round_once[::-1] * radii.imag])


_FORMS: dict[str, Callable[[Path], list[Path]]] = {
    "one": lambda points: [points],
    "half": lambda points: [_joined(points)],
    "pair": _paired,
    "blob": lambda points: [_rounded(_joined(points))],
    "lobes": lambda points: _paired(_rounded(points)),
    "box": lambda points: _paired(_box(*points)),
    "oval": lambda points: _paired(_oval(*points)),
    "limb": lambda points: _paired(_limb(points[0].real, points[1:])),
    "star": lambda points: [_star(int(points[0].real), points[1])],
    "ring": lambda points: [_ring(int(points[0].real), points[1])],
}
