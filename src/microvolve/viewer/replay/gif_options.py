"""What may be chosen about a GIF."""

from dataclasses import dataclass

from microvolve.errors import InputError, check_whole_number
from microvolve.limits import MAX_FRAMES

WIDTHS_PX = (240, 1920)
SPEEDS = (0.25, 1000)
SIGNATURE = b"microvolve replay"  # the comment by which a GIF is known as one of ours


@dataclass(frozen=True)
class GifOptions:
    width: int = 560
    speed: float | None = None  # as a multiple of real time; None is 2, or as much more as a long game needs
    first: int = 0
    last: int = MAX_FRAMES

    def __post_init__(self) -> None:
        check_whole_number("width", self.width, *WIDTHS_PX)
        check_whole_number("first", self.first, 0, MAX_FRAMES)
        check_whole_number("last", self.last, self.first, MAX_FRAMES)
        speed, (slowest, fastest) = self.speed, SPEEDS
        if speed is not None and not (isinstance(speed, int | float) and slowest <= speed <= fastest):
            raise InputError(f"speed: must be a number from {slowest} to {fastest}, not {speed!r}")
