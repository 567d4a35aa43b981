"""`microvolve evolve`"""

import os
import re
import shlex
import sys
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import microvolve as mv
from microvolve.cli.options import Cluster, Json, Threads
from microvolve.names import MAX_NAME_LENGTH, printable

if TYPE_CHECKING:
    from microvolve.search.evolution import Status

INTERRUPTED = 130
RUNS = Path("runs")
MOST_RESULTS_IN_FULL = 4


def command(
    scenarios: Annotated[list[str], Argument(metavar="SCENARIO...", help="Built-in names or TOML files.")],
    controller: Annotated[
        str | None,
        Option(metavar="PLAYER", help="What to evolve, and from where.  [default: tactician; ecsl with chc]"),
    ] = None,
    opponent: Annotated[
        list[str] | None,
        Option(metavar="PLAYER", help="May be repeated. `self` co-evolves.  [default: each scenario's]"),
    ] = None,
    optimizer: Annotated[
        str | None, Option(metavar="forest|cma|chc", help="chc is the ECSL paper's.  [default: forest]")
    ] = None,
    budget: Annotated[int | None, Option(metavar="GAMES", help="[default: 10000; 3100 with chc]")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="The same seed gives the same run.  [default: 0]")] = None,
    by_type: Annotated[
        str | None,
        Option(metavar="none|own|matchup", help="Which units get their own parameters.  [default: own]"),
    ] = None,
    fitness: Annotated[str | None, Option(metavar="NAME", help="[default: the scenario's]")] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="[default: a new folder in runs/]")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with the run in the folder.")] = False,
    report: Annotated[bool, Option(help="Write report.html.")] = True,
    threads: Threads = None,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Evolve a controller that wins a fight."""
    from microvolve.cli import output
    from microvolve.search.checkpoint import CHECKPOINT_FILE, POLICY_FILE, REPORT_FILE

    out = out or _default_folder(scenarios[0], resume)
    policy = out / POLICY_FILE
    nothing_to_resume = resume and not os.path.lexists(out / CHECKPOINT_FILE)

    def show(status: "Status") -> None:
        nonlocal nothing_to_resume
        if nothing_to_resume:  # said once the input is known to be good
            nothing_to_resume = False
            print(printable(f"{out} holds no run to resume, so this is a new one."), file=sys.stderr)
        scores = f"best {status.latest.best:,.1f}  mean {status.latest.mean:,.1f}" if status.latest else ""
        bar.show(status.stage, status.done, status.total, scores)

    try:
        with output.progress_bar("starting") as bar:
            run = mv.evolve(
                scenarios,
                controller,
                opponent,
                optimizer=optimizer,
                budget=budget,
                seed=seed,
                by_type=by_type,
                fitness=fitness,
                out=out,
                resume=resume,
                report=report,
                threads=threads,
                cluster=cluster,
                progress=show,
            )
    except KeyboardInterrupt:
        if os.path.exists(policy):  # noqa: PTH110 (never raises)
            print(printable(f"Stopped. The best policy so far is {policy}; add --resume to go on."), file=sys.stderr)
        raise Exit(INTERRUPTED) from None
    if as_json:
        output.print_json(run.to_dict())
        return
    output.print_line(f"Evolved over {run.games:,} games. On fresh games:\n")
    if len(run.results) <= MOST_RESULTS_IN_FULL:
        for result in run.results:
            output.print_result(result)
    else:
        output.print_table("Win rate", [(result.title, result.summary()[0][1]) for result in run.results])
    output.print_table("Parameters", run.parameter_rows())
    output.print_line(f"Saved {policy}" + (f" and {out / REPORT_FILE}" if report else ""))
    evolved = run.policy.controller
    player = f"{evolved.name}@{policy}" if evolved.source else str(policy)
    output.print_line(f"Test it: {shlex.join(['microvolve', 'fight', scenarios[0], '--ours', player])}")


def _default_folder(scenario: str, resume: bool) -> Path:
    """runs/NAME, then runs/NAME-2 and so on: the first that is free or, to resume, the last that is taken."""
    name = re.sub(r"[^\w.-]+", "-", Path(scenario).stem.lower())[:MAX_NAME_LENGTH].strip(".-") or "run"
    latest = RUNS / name
    for number in count(1):
        folder = RUNS / (name if number == 1 else f"{name}-{number}")
        if not os.path.lexists(folder):
            break
        latest = folder
    return latest if resume else folder
