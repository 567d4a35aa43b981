"""Drawing a game as an animated GIF that follows the action."""

import io
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from microvolve.errors import InputError
from microvolve.viewer import marks
from microvolve.viewer.palette import FIELD, NEUTRAL, PLAYERS, TERRAIN, mix, tones_of
from microvolve.viewer.replay.film import Film
from microvolve.viewer.replay.gif_options import SIGNATURE, GifOptions
from microvolve.viewer.replay.scene import FRAMES_A_SECOND, Scene

PICTURES_A_SECOND = 20
USUAL_SPEED = 2
USUAL_PICTURES = 420
MAX_PIXELS = 400_000_000  # over all pictures, which the encoder holds in memory
CLOSING_MILLISECONDS = 2000
HEIGHT_SHARE, BANNER_SHARE = 5 / 8, 1 / 18  # of the width
GUTTER_PX = 2  # between two games
SHADES = 5  # of the commonest colours, for smooth edges. More would make a larger file.


def animate(scenes: Sequence[Scene], options: GifOptions) -> bytes:
    """Several scenes share the width."""
    frames = max((scene.recording.frames for scene in scenes), key=lambda frames: frames[-1])
    samples, milliseconds = _schedule(frames, options)
    width, height = options.width, round(options.width * HEIGHT_SHARE)
    if len(samples) * width * height > MAX_PIXELS:
        raise InputError(
            f"a GIF of {len(samples):,} pictures at this width is too large; "
            "raise `speed`, lower `width`, or choose a part with `first` and `last`"
        )
    pitch = (width + GUTTER_PX) // len(scenes)
    films = [Film(scene, (pitch - GUTTER_PX, height), round(width * BANNER_SHARE)) for scene in scenes]

    def picture(frame: int) -> Image.Image:
        whole = Image.new("RGB", (width, height), FIELD["void"])
        for number, film in enumerate(films):
            whole.paste(film.picture(frame), (number * pitch, 0))
        return whole.quantize(palette=_palette(), dither=Image.Dither.NONE)

    pictures = map(picture, frames[samples].tolist())
    file = io.BytesIO()
    next(pictures).save(
        file,
        "GIF",
        save_all=True,
        append_images=pictures,
        duration=milliseconds,
        loop=0,
        optimize=False,
        comment=SIGNATURE,
    )
    return file.getvalue()


def _schedule(frames: NDArray[np.int32], options: GifOptions) -> tuple[list[int], list[int]]:
    """The samples to show, evenly spaced so that motion is steady, and how long each stays."""
    if options.first > frames[-1]:
        raise InputError(f"first: the game ends on frame {frames[-1]:,}, before {options.first:,}")
    first, last = np.searchsorted(frames, [options.first, min(options.last, frames[-1])]).tolist()
    samples_a_second = FRAMES_A_SECOND / int(frames[1] - frames[0])
    speed = options.speed or max(USUAL_SPEED, (last - first) / samples_a_second * PICTURES_A_SECOND / USUAL_PICTURES)
    step = max(round(speed * samples_a_second / PICTURES_A_SECOND), 1)
    samples = [*range(first, last, step), last]
    delay = round(1000 * step / samples_a_second / speed, -1)  # a GIF counts in hundredths of a second
    return samples, [int(delay)] * (len(samples) - 1) + [CLOSING_MILLISECONDS]


@cache
def _palette() -> Image.Image:
    """One for every picture, so that nothing flickers."""
    inks = (*PLAYERS, FIELD["text"])
    colours = [*FIELD.values(), *(colour for level in TERRAIN for colour in level)]
    colours += [colour for side in (*PLAYERS, NEUTRAL) for colour in tones_of(side).values()]
    colours += [mix(ink, shade / SHADES) for ink in inks for shade in range(1, SHADES)]
    colours += [mix("#000000", marks.FOG_OPACITY, colour) for level in TERRAIN for colour in level]
    washes = [tone for mark in marks.all_marks() for tone, _ in mark.parts] + [
        f"{FIELD[name]}50" for name in ("fire", "energy")
    ]
    colours += [mix(wash[:7], int(wash[7:] or "ff", 16) / 255) for wash in washes]
    image = Image.new("P", (1, 1))
    image.putpalette(bytes.fromhex("".join(colour[1:] for colour in dict.fromkeys(colours))))
    return image
