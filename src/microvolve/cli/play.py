"""`microvolve play`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import microvolve as mv
from microvolve.cli.options import Corner, Json
from microvolve.limits import MAX_FRAMES

if TYPE_CHECKING:
    from microvolve.games.results import FightResult


def command(
    player: Annotated[str, Argument(metavar="PLAYER", help="A name, a policy file or FILE.py:NAME.")],
    scenario: Annotated[
        str | None, Option(metavar="SCENARIO", help="The one that the map was written from, for its rules.")
    ] = None,
    theirs: Annotated[
        str | None, Option(metavar="PLAYER", help="Also play the other side, on the game's second server.")
    ] = None,
    corner: Corner = (0, 0),
    games: Annotated[int, Option(metavar="N", help="Matches to play, one after another.")] = 1,
    seed: Annotated[int, Option(metavar="N", help="For the player's own chance. The game draws its own.")] = 0,
    speed: Annotated[int, Option(metavar="MS", help="Time a frame: 0 is unthrottled, 42 is Fastest.")] = 0,
    max_frames: Annotated[
        int | None, Option(metavar="N", help=f"Leave on this frame.  [default: the scenario's, or {MAX_FRAMES}]")
    ] = None,
    leave: Annotated[bool, Option("--leave/--stay", help="Leave a match once it is decided.")] = True,
    goal: Annotated[
        tuple[int, int] | None, Option(metavar="X Y", help="Where to head.  [default: the first enemies seen]")
    ] = None,
    fog: Annotated[
        bool | None, Option("--fog/--no-fog", help="Hide what our units cannot see.  [default: the scenario's]")
    ] = None,
    fitness: Annotated[str | None, Option(metavar="NAME", help="The score.  [default: the one evolved for]")] = None,
    save_scenario: Annotated[Path | None, Option(metavar="FILE", help="Save a moment as a scenario.")] = None,
    save_frame: Annotated[int | None, Option(metavar="N", help="Which moment.  [default: the first attack]")] = None,
    force: Annotated[bool, Option("--force", help="Replace that file if it exists.")] = False,
    process: Annotated[
        list[int] | None, Option(metavar="PID", help="The server's; twice with --theirs.  [default: any that is free]")
    ] = None,
    wait: Annotated[float, Option(metavar="SECONDS", help="How long to look for a server.")] = 0,
    memory_folder: Annotated[Path | None, Option(metavar="DIR", help="OpenBW's.  [default: /dev/shm]")] = None,
    socket_folder: Annotated[Path | None, Option(metavar="DIR", help="OpenBW's.  [default: /tmp]")] = None,
    as_json: Json = False,
) -> None:
    """Play the real game through BWAPI 4.4."""
    from microvolve.bridges.bwapi.connection import PosixTransport
    from microvolve.cli import output

    folders = PosixTransport(
        memory_folder or PosixTransport.memory_folder, socket_folder or PosixTransport.socket_folder
    )
    so_far: FightResult | None = None

    def keep(result: "FightResult") -> None:
        nonlocal so_far
        so_far = result
        bar.show("playing", result.games, games, f"{result.wins:,} won")

    try:
        with output.progress_bar("playing", games) as bar:
            mv.play(
                player,
                scenario=scenario,
                theirs=theirs,
                corner=corner,
                games=games,
                seed=seed,
                speed=speed,
                max_frames=max_frames,
                leave=leave,
                goal=goal,
                fog=fog,
                fitness=fitness,
                save_scenario=save_scenario,
                save_frame=save_frame,
                force=force,
                process=process or None,
                wait=wait,
                transport=folders if memory_folder or socket_folder else None,
                progress=keep,
            )
    finally:  # whatever ended the series, the finished matches are worth having
        if so_far and as_json:
            output.print_json(so_far.to_dict())
        elif so_far:
            output.print_result(so_far)
