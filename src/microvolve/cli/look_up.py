"""`microvolve list` and `microvolve show`"""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import Annotated, Any

from typer import Argument

import microvolve as mv
from microvolve.cli.options import Json


def list_names(as_json: Json = False) -> None:
    """List the built-in scenarios, players, units and upgrades."""
    from microvolve.cli import output

    names = mv.list_names()
    if as_json:
        output.print_json(names)
        return
    for section, entries in names.items():
        output.print_table(section.capitalize(), entries.items())


def show(
    name: Annotated[str, Argument(metavar="NAME", help="A scenario, player, unit or upgrade, or a file.")],
    as_json: Json = False,
) -> None:
    """Describe a scenario, player, unit or upgrade."""
    from microvolve.cli import output

    with output.progress_bar("checking") if name.lower().endswith(".toml") else nullcontext():  # a file may compile
        facts = mv.show(name)
    if as_json:
        output.print_json(facts)
        return
    table, drawing = facts.pop("table", None), facts.pop("drawing", [])
    arrays = facts.pop("arrays", [])
    if table is not None:
        del facts["parameters"]
    title = f"{facts.pop('name')} ({facts.pop('kind')})"
    output.print_table(title, _flattened(facts, ""))
    for line in drawing:
        output.print_line(line)
    if table:
        rows = [
            (
                row["name"],
                f"{row['value']:g} {row['unit']}",
                f"{row['low']:g} to {row['high']:g}",
                row["meaning"],
            )
            for row in table
        ]
        output.print_table("Parameters", rows, ("name", "value", "range", "meaning"))
    if arrays:
        rows = [
            (row["name"], " by ".join(map(str, row["shape"])), f"{row['low']:g} to {row['high']:g}", row["meaning"])
            for row in arrays
        ]
        output.print_table("Arrays (--json gives their numbers)", rows, ("name", "shape", "range", "meaning"))


def _flattened(value: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flattened(inner, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for number, inner in enumerate(value):
            yield from _flattened(inner, f"{path}[{number}]")
    elif value not in (None, [], ""):
        yield path, _as_words(value)


def _as_words(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_as_words, value))}]"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)
