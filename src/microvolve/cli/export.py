"""`microvolve export`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import microvolve as mv
from microvolve.cli.options import Force, Json
from microvolve.native.targets import TARGETS


def command(
    player: Annotated[str, Argument(metavar="PLAYER", help="A built-in player, a policy file, a run or FILE.py:NAME.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write to.")],
    target: Annotated[
        str | None, Option(metavar="PLATFORM", help=f"One of {', '.join(TARGETS)}.  [default: this machine]")
    ] = None,
    scenario: Annotated[
        str | None, Option("--scenario", metavar="SCENARIO", help="Take its own unit types, upgrades and objectives.")
    ] = None,
    also: Annotated[
        list[str] | None, Option(metavar="PLAYER", help="Another player to put in. Repeat for more.")
    ] = None,
    pilot_only: Annotated[bool, Option("--pilot-only", help="Leave out prediction, and so the simulator.")] = False,
    quick: Annotated[bool, Option("--quick", help="Finish sooner, with a library that runs slower.")] = False,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write a player as a shared library with a C header, for a bot in any language."""
    from microvolve.cli import output

    with output.progress_bar("exporting"):
        paths = mv.export(
            player,
            out,
            target=target,
            scenario=scenario,
            also=also or (),
            pilot_only=pilot_only,
            quick=quick,
            force=force,
        )
    if as_json:
        output.print_json({"files": list(map(str, paths))})
        return
    for path in paths:
        output.print_line(f"Saved {path}")
