"""Names as people type them: case, spaces, `-` and `_` do not matter."""

import re
import unicodedata
from collections.abc import Container, Iterable, Mapping
from itertools import count

from microvolve.errors import InputError, brief

MAX_NAME_LENGTH = 80
_MOST_LISTED, _MOST_SUGGESTED = 40, 3
_FEWEST_LETTERS = 3  # fewer say too little about what was meant
_LETTERS_FOR_TWO_SLIPS = 9


def fold(name: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name)).casefold()


def match(name: str, known: Iterable[str]) -> str | None:
    """Return the known name that this one spells, if any."""
    folded = fold(name)
    return next((each for each in known if fold(each) == folded), None)


def unknown(what: str, name: str, known: Iterable[str], other_spellings: Mapping[str, str] | None = None) -> str:
    """Return the message for a name that is not known, with what was meant if that is clear, or else the choices."""
    known = list(known)
    problem = f"unknown {what} {brief(name)}"
    if meant := _meant(name, {**(other_spellings or {}), **{each: each for each in known}}):
        return f"{problem}; did you mean {' or '.join(map(repr, meant))}?"
    return f"{problem}; choose from {', '.join(known)}" if 0 < len(known) <= _MOST_LISTED else problem


def _meant(name: str, spellings: Mapping[str, str]) -> list[str]:
    """The names that this is a slip of the fingers away from, or else the few that it begins.

    A looser likeness gives wrong advice, such as `vulture` for `lurker`.
    """
    from rapidfuzz.distance import OSA

    typed = fold(name)[:MAX_NAME_LENGTH]
    if len(typed) < _FEWEST_LETTERS:
        return []
    slips = {spelling: OSA.distance(typed, fold(spelling)) for spelling in spellings}
    fewest = min([*slips.values(), 2 if len(typed) >= _LETTERS_FOR_TWO_SLIPS else 1])
    close = [each for each in spellings if slips[each] == fewest]
    begun = [each for each in spellings if spellings[each] == each and fold(each).startswith(typed)]
    meant = list(dict.fromkeys(spellings[each] for each in close or begun))
    return meant if len(meant) <= _MOST_SUGGESTED else []


def choose(what: str, name: object, known: Iterable[str]) -> str:
    """Return the known name that this one spells, or raise."""
    known = list(known)
    found = match(str(name), known)
    if found is None:
        raise InputError(unknown(what, str(name), known))
    return found


def unused_name(name: str, taken: Container[str]) -> str:
    """A name that is taken gains a number."""
    return next(each for number in count(1) if (each := name if number == 1 else f"{name} ({number})") not in taken)


def printable(text: str) -> str:
    """Escape control characters, which a terminal would otherwise obey."""
    return "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def names_own_code(player: str) -> bool:
    """Whether this is a controller in a user's file, such as my_bot.py:NAME."""
    return ".py:" in player.lower()
