"""`microvolve evolve`"""

import os
import shlex
import shutil
import sys
import textwrap
from contextlib import AbstractContextManager, nullcontext
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import microvolve as mv
from microvolve.cli.interrupts import INTERRUPTED
from microvolve.cli.options import Cluster, Json, Threads
from microvolve.names import names_own_code, printable

if TYPE_CHECKING:
    from microvolve.controllers.policy import Policy
    from microvolve.search.progress import Status
    from microvolve.search.run import Run

RUNS = Path("runs")
WIDEST_PARAGRAPH = 100  # columns


def command(
    scenarios: Annotated[list[str], Argument(metavar="SCENARIO...", help="Built-in names or TOML files.")],
    controller: Annotated[
        str | None,
        Option(metavar="PLAYER", help="What to evolve, and from where.  [default: tactician; ecsl with chc]"),
    ] = None,
    opponent: Annotated[
        list[str] | None,
        Option(
            metavar="PLAYER",
            help="May be repeated. `self` co-evolves.  [default: each scenario's, or else a panel of four]",
        ),
    ] = None,
    optimizer: Annotated[
        str | None,
        Option(
            metavar="forest|cma|es|chc", help="chc is the ECSL paper's.  [default: forest; es for arrays of weights]"
        ),
    ] = None,
    budget: Annotated[
        int | None, Option(metavar="GAMES", help="[default: 10000; 40000 with es; 3100 with chc]")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="The same seed gives the same run.  [default: 0]")] = None,
    by_type: Annotated[
        str | None,
        Option(
            metavar="SETS",
            help="What gets its own parameters: none, own, matchup, ground, own-ground or matchup-ground.  "
            "[default: own]",
        ),
    ] = None,
    fitness: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="A name, or FILE.py:FUNCTION. Repeat it for a front of trade-offs.  [default: the scenario's]",
        ),
    ] = None,
    prune: Annotated[
        bool | None, Option(help="Undo the changes that the champion does not need.  [default: prune]")
    ] = None,
    held_out: Annotated[bool, Option(help="Also play opponents and layouts that were not trained on.")] = True,
    out: Annotated[Path | None, Option(metavar="DIR", help="[default: a new folder in runs/]")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with the run in the folder.")] = False,
    force: Annotated[bool, Option("--force", help="With --resume, replace files that have been edited.")] = False,
    report: Annotated[bool, Option(help="Write report.html.")] = True,
    threads: Threads = None,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Evolve a controller that wins a fight."""
    from microvolve.cli import output
    from microvolve.search.checkpoint import CHECKPOINT_FILE
    from microvolve.search.folder import POLICY_FILE

    nothing_to_resume = False

    def show(status: "Status") -> None:
        nonlocal nothing_to_resume
        if nothing_to_resume:  # said once the input is known to be good
            nothing_to_resume = False
            print(printable(f"{folder} holds no run to resume, so this is a new one."), file=sys.stderr)
        if status.notice:
            print(printable(status.notice), file=sys.stderr)
            return
        latest = status.latest if status.stage == "evolving" else None
        scores = f"best {latest.best:,.1f}  mean {latest.mean:,.1f}" if latest else ""
        bar.show(status.stage, status.done, status.total, scores)

    with nullcontext(out) if out else _default_folder(scenarios[0], resume) as folder:
        nothing_to_resume = resume and not os.path.lexists(folder / CHECKPOINT_FILE)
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
                    fitness=fitness or None,
                    prune=prune,
                    held_out=held_out,
                    out=folder,
                    resume=resume,
                    force=force,
                    report=report,
                    threads=threads,
                    cluster=cluster,
                    progress=show,
                )
        except KeyboardInterrupt:
            if os.path.exists(policy := folder / POLICY_FILE):  # noqa: PTH110 (never raises)
                print(printable(f"Stopped. The latest policy is {policy}; add --resume to go on."), file=sys.stderr)
            raise Exit(INTERRUPTED) from None
    if as_json:
        output.print_json(run.to_dict())
    elif isinstance(run, mv.Front):
        _print_front(run, folder, report)
    else:
        _print_run(run, scenarios[0], folder, report)


def _print_front(front: "mv.Front", folder: Path, report: bool) -> None:
    from microvolve.cli import output
    from microvolve.search.folder import REPORT_FILE
    from microvolve.search.front.evolution import FRONT_FILE

    _print_findings(front, front.headline)
    saved = f"Saved the policies and {FRONT_FILE} in {folder}"
    output.print_line(saved + (f". The plot is in {folder / REPORT_FILE}" if report else ""))


def _print_findings(run: "Run | mv.Front", headline: str) -> None:
    from microvolve.cli import output

    output.print_line(f"Evolved {run.policy.controller.name} over {run.games:,} games. Brackets hold 95% intervals.\n")
    width = min(shutil.get_terminal_size().columns, WIDEST_PARAGRAPH)
    output.print_line(textwrap.fill(headline, width), "bold")
    output.print_line(textwrap.fill(run.summary, width) + "\n")
    for table in run.tables():
        output.print_table(table.title, table.rows, table.headings)


def _print_run(run: "Run", scenario: str, folder: Path, report: bool) -> None:
    from microvolve.cli import output
    from microvolve.search.folder import POLICY_FILE, REPORT_FILE

    _print_findings(run, run.verdict.headline)
    output.print_line(f"Saved {folder / POLICY_FILE}" + (f" and {folder / REPORT_FILE}" if report else ""))
    output.print_line(f"Test it: {shlex.join(_test_command(run, scenario, folder / POLICY_FILE))}")


def _test_command(run: "Run", scenario: str, policy: Path) -> list[str]:
    """The command that plays the games of the first result again."""
    first = run.pairings[0]
    words = ["microvolve", "fight", scenario, "--ours", _as_player(run.policy, str(policy))]
    if run.settings.opponents or first.arena.scenario.file.theirs.player is None:
        words += ["--theirs", _as_player(first.theirs, first.theirs.name)]
    return [*words, "--games", str(run.result.games), "--seed", str(run.result.seed)]


def _as_player(policy: "Policy", name: str) -> str:
    """A file of values for a user's own controller must be given with its code."""
    code = policy.controller.name
    return f"{code}@{name}" if names_own_code(code) and name != code else name


def _default_folder(scenario: str, resume: bool) -> AbstractContextManager[Path]:
    """runs/NAME, then runs/NAME-2 and so on: the first that is free or, to resume, the last that is taken."""
    from microvolve.search.folder import file_name, new_folder, numbered

    name = file_name(Path(scenario).stem) or "run"
    taken = list(takewhile(os.path.lexists, numbered(RUNS, name)))
    return nullcontext(taken[-1]) if resume and taken else new_folder(RUNS, name)
