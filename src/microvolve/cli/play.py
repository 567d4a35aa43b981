"""`microvolve play`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import microvolve as mv
from microvolve.cli.options import Json
from microvolve.limits import MAX_FRAMES

if TYPE_CHECKING:
    from microvolve.games.results import FightResult


def command(
    player: Annotated[str, Argument(metavar="PLAYER", help="A name, a policy file or FILE.py:NAME.")],
    games: Annotated[int, Option(metavar="N", help="Matches to play, one after another.")] = 1,
    seed: Annotated[int, Option(metavar="N", help="For the player's own chance. The game draws its own.")] = 0,
    speed: Annotated[int, Option(metavar="MS", help="Time a frame: 0 is unthrottled, 42 is Fastest.")] = 0,
    max_frames: Annotated[int, Option(metavar="N", help="Leave a match on this frame, as a timeout.")] = MAX_FRAMES,
    leave: Annotated[bool, Option("--leave/--stay", help="Leave a match once a side is wiped out.")] = True,
    goal: Annotated[
        tuple[int, int] | None, Option(metavar="X Y", help="Where to head.  [default: the first enemies seen]")
    ] = None,
    process: Annotated[int | None, Option(metavar="PID", help="The server's.  [default: any that is free]")] = None,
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
                games=games,
                seed=seed,
                speed=speed,
                max_frames=max_frames,
                leave=leave,
                goal=goal,
                process=process,
                wait=wait,
                transport=folders if memory_folder or socket_folder else None,
                progress=keep,
            )
    finally:  # whatever ended the series, the finished matches are worth having
        if so_far and as_json:
            output.print_json(so_far.to_dict())
        elif so_far:
            output.print_result(so_far)
