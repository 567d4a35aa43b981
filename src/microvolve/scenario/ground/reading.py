"""Reading terrain from text, from a Moving AI map or from a PNG."""

import io
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from microvolve.errors import InputError, brief
from microvolve.files import decode_text, read_bytes
from microvolve.limits import MAX_TERRAIN_BYTES, MAX_TERRAIN_SQUARES

CLIFF, LOW, MIDDLE, HIGH, COVER = b"#.12t"
_TEXT = {each: each for each in "#.12t"}
_MOVING_AI = dict.fromkeys(".GS", ".") | dict.fromkeys("@OTW", "#")
_MOVING_AI_HEADER = {
    "type octile": r"type\s+\w+",
    "height and a number": r"height\s+(\d{1,9})",
    "width and a number": r"width\s+(\d{1,9})",
    "map": "map",
}
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
# By which of red, green and blue are on: black, blue, green, cyan, red, magenta, yellow and white.
_NO_MEANING = 0
_GREYEST_COLOUR = 48  # where the channels differ by less, a pixel is grey
_BY_COLOUR = np.array([CLIFF, CLIFF, COVER, _NO_MEANING, HIGH, _NO_MEANING, MIDDLE, LOW], np.uint8)


@dataclass(frozen=True, eq=False)
class Sheet:
    """Terrain as it was written, in the characters of the text format."""

    squares: NDArray[np.uint8]
    source: str
    first_line: int = 1

    def place(self, row: int, column: int) -> str:
        """Where an editor shows a square."""
        return _place(self.source, self.first_line + row, column + 1)


def read_sheet(path: Path, source: str) -> Sheet:
    """A file's content tells its format. `source` is what messages call it."""
    content = read_bytes(path, MAX_TERRAIN_BYTES)
    if content.startswith(_PNG_SIGNATURE):
        return _parse_png(content, source)
    if path.suffix.lower() == ".png":
        raise InputError(f"{source}: is not a PNG picture")
    lines = decode_text(content, source).split("\n")
    start = _first_filled(lines, source)
    if lines[start].strip().lower().startswith("type"):
        return _parse_moving_ai(lines, start, source)
    return parse_rows(lines, source)


def parse_rows(lines: list[str], source: str) -> Sheet:
    return _parse_lines(lines, _first_filled(lines, source), _TEXT, source)


def _place(source: str, line: int, column: int) -> str:
    return f"{source}, line {line}, column {column}"


def _first_filled(lines: list[str], source: str) -> int:
    start = next((number for number, line in enumerate(lines) if line.strip()), None)
    if start is None:
        raise InputError(f"{_place(source, 1, 1)}: there are no rows of terrain")
    return start


def _check_size(rows: int, columns: int, source: str, first_line: int) -> None:
    if columns > MAX_TERRAIN_SQUARES:
        place = _place(source, first_line, MAX_TERRAIN_SQUARES + 1)
        raise InputError(f"{place}: {columns:,} columns is over the limit of {MAX_TERRAIN_SQUARES:,}")
    if rows > MAX_TERRAIN_SQUARES:
        place = _place(source, first_line + MAX_TERRAIN_SQUARES, 1)
        raise InputError(f"{place}: {rows:,} rows is over the limit of {MAX_TERRAIN_SQUARES:,}")


def _parse_lines(lines: list[str], start: int, meanings: dict[str, str], source: str) -> Sheet:
    """Spaces round a row and blank lines after the last mean nothing."""
    end = next((number for number in range(len(lines), start, -1) if lines[number - 1].strip()), start)
    rows = [line.strip() for line in lines[start:end]]
    width = len(rows[0]) if rows else 0
    _check_size(len(rows), width, source, start + 1)
    stranger = re.compile(f"[^{re.escape(''.join(meanings))}]")
    for number, row in enumerate(rows, start):
        indent = lines[number].index(row)
        if found := stranger.search(row):
            place = _place(source, number + 1, indent + found.start() + 1)
            raise InputError(f"{place}: unknown character {found[0]!a}; use one of {' '.join(meanings)}")
        if len(row) != width:
            place = _place(source, number + 1, indent + min(len(row), width) + 1)
            raise InputError(f"{place}: this row has {len(row):,} characters, and the first has {width:,}")
    text = "".join(rows).translate(str.maketrans(meanings))
    return Sheet(np.frombuffer(text.encode(), np.uint8).reshape(len(rows), width), source, start + 1)


def _parse_moving_ai(lines: list[str], start: int, source: str) -> Sheet:
    numbers: list[int] = []
    for number, (wanted, pattern) in enumerate(_MOVING_AI_HEADER.items(), start):
        line = lines[number].strip() if number < len(lines) else ""
        found = re.fullmatch(pattern, line, re.IGNORECASE)
        if not found:
            raise InputError(f"{_place(source, number + 1, 1)}: a Moving AI map has {wanted} here, not {brief(line)}")
        numbers += map(int, found.groups())
    sheet = _parse_lines(lines, start + len(_MOVING_AI_HEADER), _MOVING_AI, source)
    (height, width), (rows, columns) = numbers, sheet.squares.shape
    if rows != height:
        raise InputError(
            f"{sheet.place(min(rows, height), 0)}: there are {rows:,} rows, and the header says {height:,}"
        )
    if columns != width:
        place = sheet.place(0, min(columns, width))
        raise InputError(f"{place}: the rows have {columns:,} characters, and the header says {width:,}")
    return sheet


def _parse_png(content: bytes, source: str) -> Sheet:
    """Transparent parts are white. No grey means a height, so a soft brush cannot make one."""
    from PIL import Image, PngImagePlugin

    try:
        picture: Image.Image = PngImagePlugin.PngImageFile(io.BytesIO(content))
        _check_size(picture.height, picture.width, source, 1)
        if picture.mode == "I;16":  # Pillow would clip it to 8 bits
            picture = picture.point(lambda grey: grey / 256)
        colours = np.asarray(Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")))
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"{source}: is a damaged PNG: {error}") from None
    sheet = Sheet(_by_colour(colours), source)
    for row, column in np.argwhere(sheet.squares == _NO_MEANING)[:1]:
        colour = f"#{bytes(colours[row, column, :3]).hex()}"
        raise InputError(f"{sheet.place(row, column)}: {colour} is none of black, blue, white, yellow, red and green")
    return sheet


def _by_colour(colours: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A colour goes by its hue, however dark or pale it is. A grey is black or white, whichever is nearer."""
    channels = np.moveaxis(colours, 2, 0)[:3].astype(np.int16)
    least, most = channels.min(axis=0), channels.max(axis=0)
    red, green, blue = np.where(most - least < _GREYEST_COLOUR, least + most > 255, 2 * channels > least + most)
    return np.asarray(_BY_COLOUR[4 * red + 2 * green + blue])
