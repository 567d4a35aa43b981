"""Names as pages show them."""

import re
from collections.abc import Sequence
from pathlib import PureWindowsPath

from microvolve.limits import FIRST_OWN_TECH
from microvolve.names import unused_name
from microvolve.scenario.ability_specs import AbilitySpec
from microvolve.scenario.specs import UnitSpec

# As in "/runs/policy.json", "evolved /bots/mine.py:NAME" and "mine.py:NAME@C:\runs\policy.json".
_ABSOLUTE_FOLDER = re.compile(r"(?<![^\s@])([A-Za-z]:)?[\\/](?=\S)(((?!\.py:).)*[\\/])?", re.IGNORECASE)


def short_name(name: str) -> str:
    """A player's or file's name without the absolute paths in it, since pages get passed on."""
    return _ABSOLUTE_FOLDER.sub("", name)


def distinct_short_names(names: Sequence[str]) -> dict[str, str]:
    """By full name. Files that would look alike, such as two runs' policy.json, keep the folders that they lie in."""
    short = [short_name(name) for name in names]
    shown: list[str] = []
    for name, label in zip(names, short, strict=True):
        in_folder = _ABSOLUTE_FOLDER.sub(lambda path: _last_folder(path[0]), name)
        shown.append(unused_name(label if short.count(label) == 1 else in_folder, shown))
    return dict(zip(names, shown, strict=True))


def _last_folder(path: str) -> str:
    name = PureWindowsPath(path).name  # which reads either kind of slash
    return f"{name}/" if name else ""


def unit_label(kind: UnitSpec) -> str:
    """A stock unit's name in capitals, as Siege Tank. A user's own keeps its spelling."""
    if kind.name != kind.stock_name:
        return kind.name
    return "SCV" if kind.name == "scv" else kind.name.replace("-", " ").title()


def ability_label(ability: AbilitySpec) -> str:
    """A stock ability's name in capitals, as Psionic Storm. A user's own keeps its spelling."""
    if ability.tech >= FIRST_OWN_TECH:
        return ability.name
    return ability.name.replace("-", " ").title().replace("Emp ", "EMP ")
