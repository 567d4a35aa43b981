"""`microvolve balance`"""

from typing import Annotated

from typer import Option

import microvolve as mv
from microvolve.cli.options import Cluster, Json, Ours, ScenarioArgument, Seed, Theirs, Threads


def command(
    scenario: ScenarioArgument,
    ours: Ours = None,
    theirs: Theirs = None,
    games: Annotated[int, Option(metavar="N", help="Games to play against each size of army.")] = 200,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Find how large an enemy army a player breaks even against."""
    from microvolve.cli import output

    with output.progress_bar("playing") as bar:
        even = mv.balance(
            scenario, ours, theirs, games=games, seed=seed, threads=threads, cluster=cluster, progress=bar.advance
        )
    if as_json:
        output.print_json(even.to_dict())
    else:
        output.print_table(even.title, even.summary())
