"""`microvolve study`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import microvolve as mv
from microvolve.cli.interrupts import INTERRUPTED
from microvolve.cli.options import Cluster, Json, Threads
from microvolve.names import printable

if TYPE_CHECKING:
    from microvolve.search.progress import Status

Names = list[str] | None


def command(
    scenarios: Annotated[list[str], Argument(metavar="SCENARIO...", help="Built-in names or TOML files.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the tables and the runs.")],
    player: Annotated[Names, Option("--player", metavar="PLAYER", help="Two or more hold tournaments.")] = None,
    games: Annotated[int, Option(metavar="N", help="Games for each pair of players.")] = 200,
    controller: Annotated[Names, Option(metavar="PLAYER", help="What to evolve. May be repeated.")] = None,
    optimizer: Annotated[Names, Option(metavar="NAME", help="May be repeated.  [default: as in evolve]")] = None,
    opponent: Annotated[Names, Option(metavar="PLAYER", help="What every search plays against, as in evolve.")] = None,
    budget: Annotated[int | None, Option(metavar="GAMES", help="For each search.  [default: as in evolve]")] = None,
    by_type: Annotated[str, Option(metavar="SETS", help="What gets its own parameters, as in evolve.")] = "own",
    fitness: Annotated[str | None, Option(metavar="NAME", help="[default: each scenario's]")] = None,
    seeds: Annotated[int, Option(metavar="N", help="Do everything with this many seeds.")] = 1,
    seed: Annotated[int, Option(metavar="N", help="The first of them.")] = 0,
    resume: Annotated[bool, Option("--resume", help="Play only what the folder still lacks.")] = False,
    force: Annotated[bool, Option("--force", help="With --resume, replace tables that have been edited.")] = False,
    threads: Threads = None,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Run tournaments and searches over several scenarios and seeds, and write flat tables."""
    from microvolve.cli import output
    from microvolve.studies.folder import STUDY_FILE

    def show(status: "Status") -> None:
        if status.notice:
            print(printable(status.notice), file=sys.stderr)
        else:
            bar.show(f"{status.job}, {status.stage}", status.done, status.total)

    try:
        with output.progress_bar("starting") as bar:
            finished = mv.study(
                scenarios,
                players=player,
                games=games,
                controllers=controller,
                optimizers=optimizer,
                opponents=opponent,
                budget=budget,
                by_type=by_type,
                fitness=fitness,
                seeds=seeds,
                seed=seed,
                out=out,
                resume=resume,
                force=force,
                threads=threads,
                cluster=cluster,
                progress=show,
            )
    except KeyboardInterrupt:
        if (out / STUDY_FILE).exists():
            print("Stopped. Give the same command with --resume to go on.", file=sys.stderr)
        raise Exit(INTERRUPTED) from None
    if as_json:
        output.print_json(finished.to_dict())
        return
    for table in finished.summary():
        output.print_table(table.title, table.rows, table.headings)
    files = ", ".join(f"{name}.csv" for name, table in finished.tables.items() if table)
    output.print_line(f"Saved {files} in {out}")
