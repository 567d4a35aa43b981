"""Names as people type them: case, spaces, `-` and `_` do not matter."""

import difflib
import re
from collections.abc import Iterable

from microvolve.errors import InputError, brief

MAX_NAME_LENGTH = 80
_LISTED_IN_FULL = 8
_LIKENESS, _FAINT_LIKENESS = 0.6, 0.2  # below these, a short list of names or a long one is more help than a guess


def fold(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def match(name: str, known: Iterable[str]) -> str | None:
    """Return the known name that this one spells, if any."""
    folded = fold(name)
    return next((each for each in known if fold(each) == folded), None)


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Return the message for a name that is not known, with the nearest that is."""
    spellings = {fold(each): each for each in known}
    likeness = _LIKENESS if len(spellings) <= _LISTED_IN_FULL else _FAINT_LIKENESS
    if close := difflib.get_close_matches(fold(name)[:MAX_NAME_LENGTH], spellings, 1, likeness):
        return f"unknown {what} {brief(name)}; did you mean {spellings[close[0]]!r}?"
    return f"unknown {what} {brief(name)}; choose from {', '.join(spellings.values())}"


def choose(what: str, name: object, known: Iterable[str]) -> str:
    """Return the known name that this one spells, or raise."""
    known = list(known)
    found = match(str(name), known)
    if found is None:
        raise InputError(unknown(what, str(name), known))
    return found


def printable(text: str) -> str:
    """Escape control characters, which a terminal would otherwise obey."""
    return "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def names_own_code(player: str) -> bool:
    """Whether this is a controller in a user's file, such as my_bot.py:NAME."""
    return ".py:" in player.lower()
