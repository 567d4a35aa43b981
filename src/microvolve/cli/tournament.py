"""`microvolve tournament`"""

from math import comb
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import microvolve as mv
from microvolve.cli.options import Cluster, Force, Json, ScenarioArgument, Seed, Threads

MOST_PLAYERS_BY_NAME = 4  # beyond this, the matrix's columns are numbered so that it fits a terminal


def command(
    scenario: ScenarioArgument,
    players: Annotated[list[str], Argument(metavar="PLAYER...", help="Two or more.")],
    games: Annotated[int, Option(metavar="N", help="Games for each pair, rounded up to an even number.")] = 200,
    seed: Seed = 0,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write a row for each player and opponent.")] = None,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a page with the ranking and matrix.")] = None,
    force: Force = False,
    threads: Threads = None,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Play a round robin with ends swapped, and rank the players."""
    from microvolve.cli import output
    from microvolve.games.tournament import MATRIX_NOTE, MATRIX_TITLE, RANKING_HEADINGS, RANKING_NOTE, both_ends
    from microvolve.viewer.destinations import check_destinations, save

    files = [path for path in (csv, html) if path]
    check_destinations(files, force)
    with output.progress_bar("playing", comb(len(players), 2) * both_ends(games)) as bar:
        result = mv.tournament(
            scenario, players, games=games, seed=seed, threads=threads, cluster=cluster, progress=bar.advance
        )
    if csv:
        save(csv, result.to_csv(), force)
    if html:
        from microvolve.viewer.tournament_page import tournament_page

        save(html, tournament_page(result), force)
    if as_json:
        output.print_json(result.to_dict())
        return
    output.print_table(result.title, result.ranking_rows(), RANKING_HEADINGS)
    output.print_line(f"  {RANKING_NOTE}\n", "dim")
    headings, *rows = result.matrix_rows()
    if len(rows) > MOST_PLAYERS_BY_NAME:
        headings = ["", *(str(number) for number in range(1, len(headings)))]
        rows = [[f"{number} {player}", *cells] for number, (player, *cells) in enumerate(rows, 1)]
    output.print_table(MATRIX_TITLE, rows, headings)
    output.print_line(f"  {MATRIX_NOTE}", "dim")
    if files:
        output.print_line(f"Saved {' and '.join(map(str, files))}")
