"""Names as pages show them."""

import re

from microvolve.scenario.specs import UnitSpec

# As in "/runs/policy.json", "evolved /bots/mine.py:NAME" and "mine.py:NAME@C:\runs\policy.json".
_ABSOLUTE_FOLDER = re.compile(r"(?<![^\s@])([A-Za-z]:)?[\\/](?=\S)(((?!\.py:).)*[\\/])?", re.IGNORECASE)


def short_name(name: str) -> str:
    """A player's or file's name without the absolute paths in it, since pages get passed on."""
    return _ABSOLUTE_FOLDER.sub("", name)


def unit_label(kind: UnitSpec) -> str:
    """A stock unit's name in capitals, as Siege Tank. A user's own keeps its spelling."""
    if kind.name != kind.stock_name:
        return kind.name
    return "SCV" if kind.name == "scv" else kind.name.replace("-", " ").title()
