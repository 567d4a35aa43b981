"""`microvolve map`"""

from pathlib import Path
from typing import Annotated

from typer import Option

import microvolve as mv
from microvolve.cli.options import Corner, Force, Json, ScenarioArgument


def command(
    scenario: ScenarioArgument,
    out: Annotated[Path, Option(metavar="FILE.scx", help="The map to write.")],
    base: Annotated[
        Path | None, Option(metavar="MAP", help="A map whose ground to use.  [default: flat, for OpenBW only]")
    ] = None,
    corner: Corner = (0, 0),
    enemy: Annotated[
        str, Option(metavar="advance|guard|client", help="The computer, which attacks or waits, or a second client.")
    ] = "advance",
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write a scenario's units and upgrades as a Brood War map."""
    from microvolve.cli import output

    omissions = mv.write_map(scenario, out, base=base, corner=corner, enemy=enemy, force=force)
    if as_json:
        output.print_json({"out": str(out), "omissions": omissions})
    else:
        output.print_line(f"Saved {out}")
