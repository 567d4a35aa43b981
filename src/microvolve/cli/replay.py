"""`microvolve replay`"""

from pathlib import Path
from typing import Annotated

from typer import Option

import microvolve as mv
from microvolve.cli.options import Force, Json, Ours, ScenarioArgument, Seed, Theirs


def command(
    scenario: ScenarioArgument,
    out: Annotated[Path, Option(metavar="FILE.html|FILE.gif", help="The page or GIF to write.")],
    ours: Ours = None,
    theirs: Theirs = None,
    seed: Seed = 0,
    game: Annotated[int, Option(metavar="K", help="Which game of the fight with that seed, from 0.")] = 0,
    beside: Annotated[
        str | None, Option(metavar="PLAYER", help="Show the same game beside it, with this player in place of ours.")
    ] = None,
    frame: Annotated[int | None, Option(metavar="N", help="The frame on which a page opens, paused.")] = None,
    unit: Annotated[int | None, Option(metavar="N", help="The unit that is chosen when a page opens.")] = None,
    width: Annotated[int | None, Option(metavar="PX", help="A GIF's width.  [default: 560]")] = None,
    speed: Annotated[
        float | None, Option(metavar="X", help="A GIF's speed, in times real time.  [default: 2, or more if long]")
    ] = None,
    first: Annotated[int | None, Option(metavar="FRAME", help="Where a GIF starts.")] = None,
    last: Annotated[int | None, Option(metavar="FRAME", help="Where a GIF ends.")] = None,
    force: Force = False,
    threads: Annotated[int, Option(metavar="N", help="As for `fight`; one game uses only one.")] = 1,
    as_json: Json = False,
) -> None:
    """Write one game as a page to explore, or as a GIF."""
    from microvolve.cli import output
    from microvolve.games.runners import check_threads
    from microvolve.viewer.replay.game import check_destination

    check_threads(threads)
    given = {"frame": frame, "unit": unit, "width": width, "speed": speed, "first": first, "last": last}
    options = {name: value for name, value in given.items() if value is not None}
    check_destination(out, options, force)
    with output.progress_bar("recording"):
        replay = mv.replay(scenario, ours, theirs, seed=seed, game=game, beside=beside)
        replay.save(out, force=force, **options)
    if as_json:
        output.print_json(replay.to_dict() | {"out": str(out)})
        return
    output.print_line(replay.title, "bold")
    output.print_line(f"Game {game} of seed {seed}: {_summary(replay)}.")
    if replay.beside:
        output.print_line(f"Beside it, {beside}: {_summary(replay.beside)}.")
    output.print_line(f"Saved {out}")


def _summary(replay: "mv.Replay") -> str:
    left = f"{replay.result.ours.survivors:g} of ours and {replay.result.theirs.survivors:g} of theirs left"
    return f"a {replay.outcome} after {replay.frames:,} frames, with {left}"
