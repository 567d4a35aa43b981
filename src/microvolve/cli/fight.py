"""`microvolve fight`"""

from typing import Annotated

from typer import Option

import microvolve as mv
from microvolve.cli.options import Cluster, Json, Ours, ScenarioArgument, Seed, Theirs, Threads


def command(
    scenario: ScenarioArgument,
    ours: Ours = None,
    theirs: Theirs = None,
    games: Annotated[int, Option(metavar="N", help="Games to play.")] = 1000,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Play many games and report the result with intervals."""
    from microvolve.cli import output

    with output.progress_bar("playing", games) as bar:
        result = mv.fight(
            scenario,
            ours,
            theirs,
            games=games,
            seed=seed,
            threads=threads,
            cluster=cluster,
            progress=bar.advance,
        )
    if as_json:
        output.print_json(result.to_dict())
        return
    output.print_result(result)
    notable = ", ".join(f"{label} {number}" for label, number in result.notable_games.items())
    output.print_line(f"Games to watch: {notable}. Give `replay` the same players and --seed {seed} --game K.")
