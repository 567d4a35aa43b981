"""Names as pages show them."""

from pathlib import Path

from microvolve.scenario.specs import UnitSpec


def short_name(name: str) -> str:
    """A player's or file's name without the absolute paths in it, since pages get passed on."""
    return "@".join(Path(part).name if Path(part).is_absolute() else part for part in name.split("@"))


def unit_label(kind: UnitSpec) -> str:
    """A stock unit's name in capitals, as Siege Tank. A user's own keeps its spelling."""
    if kind.name != kind.stock_name:
        return kind.name
    return "SCV" if kind.name == "scv" else kind.name.replace("-", " ").title()
