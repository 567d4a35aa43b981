"""Names as people type them: case, spaces, `-` and `_` do not matter."""

import difflib
import re
from collections.abc import Iterable

from microvolve.errors import InputError

_LISTED_IN_FULL = 8


def fold(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def match(name: str, known: Iterable[str]) -> str | None:
    """Return the known name that this one spells, if any."""
    folded = fold(name)
    return next((each for each in known if fold(each) == folded), None)


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Return the message for a name that is not known, with the nearest that is."""
    spellings = {fold(each): each for each in known}
    name = name[:80]
    close = difflib.get_close_matches(fold(name), spellings, 1, 0.6 if len(spellings) <= _LISTED_IN_FULL else 0)
    if close:
        return f"unknown {what} {name!r}; did you mean {spellings[close[0]]!r}?"
    return f"unknown {what} {name!r}; choose from {', '.join(spellings.values())}"


def choose(what: str, name: str, known: Iterable[str]) -> str:
    """Return the known name that this one spells, or raise."""
    known = list(known)
    found = match(name, known)
    if found is None:
        raise InputError(unknown(what, name, known))
    return found


def printable(text: str) -> str:
    """Escape control characters, which a terminal would otherwise obey."""
    return "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)
