"""Units' bodies as small pictures for Pillow, each painted once."""

import cmath
import math
from functools import lru_cache

from PIL import Image, ImageDraw

from microvolve.engine.geometry import FULL_TURN
from microvolve.viewer.palette import FIELD, tones_of
from microvolve.viewer.shapes import Drawing

HEADINGS = 32
REACH = 2  # in radii, for the longest gun
PART_LINES_RADIUS_LINES = 9  # in line widths; the parts of a smaller unit have no lines between them


def sprite_of(
    drawing: Drawing, colour: str | None, radius: float, headings: tuple[int, int], line_px: int
) -> Image.Image:
    """The headings are the body's and the turret's. With no colour, it is the unit's shadow."""
    body, turret = (round(heading * HEADINGS / FULL_TURN) % HEADINGS for heading in headings)
    return _sprite(drawing, colour, round(radius), body * drawing.turns, turret * bool(drawing.turret), line_px)


@lru_cache(maxsize=1024)
def _sprite(drawing: Drawing, colour: str | None, radius: int, body: int, turret: int, line_px: int) -> Image.Image:
    middle = REACH * radius + line_px
    picture = Image.new("RGBA", (2 * middle, 2 * middle))
    pen, tones = ImageDraw.Draw(picture), tones_of(colour) if colour else {}
    for parts, heading in ((drawing.parts, body), (drawing.turret, turret)):
        turn = cmath.rect(radius / drawing.radius, math.tau * heading / HEADINGS)
        turned = [[complex(*point) * turn for point in outline] for _, outline in parts]
        outlines = [[(middle + point.real, middle + point.imag) for point in points] for points in turned]
        for outline in outlines if colour else ():
            pen.line([*outline, outline[0]], FIELD["void"], 2 * line_px)
        for (tone, _), outline in zip(parts, outlines, strict=True):
            edge = FIELD["void"] if colour and radius > PART_LINES_RADIUS_LINES * line_px else None
            pen.polygon(outline, tones.get(tone, FIELD["shadow"]), edge)
    return picture
