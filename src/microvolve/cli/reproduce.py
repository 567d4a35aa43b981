"""`microvolve reproduce`"""

from pathlib import Path
from typing import Annotated

from typer import Option

import microvolve as mv
from microvolve.cli.options import Cluster, Force, Json, Seed, Threads
from microvolve.errors import InputError


def command(
    out: Annotated[Path | None, Option(metavar="DIR", help="Write a page, JSON and Markdown here.")] = None,
    force: Force = False,
    games: Annotated[int, Option(metavar="N", help="Games of each match.")] = 200,
    runs: Annotated[int, Option(metavar="N", help="Runs of each search.")] = 10,
    generations: Annotated[int, Option(metavar="N", help="Generations in each run.")] = 30,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    markdown: Annotated[bool, Option("--markdown", help="Print the tables as Markdown.")] = False,
    as_json: Json = False,
) -> None:
    """Play the papers' experiments, and compare the results with theirs and with OpenBW's."""
    from microvolve.cli import output
    from microvolve.papers.reproduction import FILES

    if markdown and as_json:
        raise InputError("give --markdown or --json, not both; --out writes both")
    with output.progress_bar("starting") as bar:
        found = mv.reproduce(
            games=games,
            runs=runs,
            generations=generations,
            seed=seed,
            out=out,
            force=force,
            threads=threads,
            cluster=cluster,
            progress=bar.show,
        )
    if as_json:
        output.print_json(found.to_dict())
    elif markdown:
        print(found.to_markdown(), end="")
    else:
        for sheet in found.sheets():
            output.print_table(sheet.title, sheet.rows, sheet.headings)
            output.print_line(f"  {sheet.note}\n", "dim")
        output.print_line(found.summary)
        for note in found.notes:
            output.print_line(f"  {note}", "dim")
        if out:
            output.print_line(f"Saved {', '.join(str(out / name) for name in FILES)}")
