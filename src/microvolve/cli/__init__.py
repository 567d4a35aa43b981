"""The command line: thin commands over the public API. Each imports what it needs only when it runs."""

import io
import sys
from typing import Annotated

import typer

from microvolve import __version__
from microvolve.cli import (
    balance,
    evolve,
    export,
    fight,
    look_up,
    play,
    replay,
    reproduce,
    study,
    tournament,
    write_map,
)
from microvolve.cli.interrupts import quiet_interrupts
from microvolve.errors import InputError, MicrovolveError
from microvolve.names import printable

BAD_INPUT, FAILED = 2, 1

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("evolve")(evolve.command)
app.command("fight")(fight.command)
app.command("balance")(balance.command)
app.command("tournament")(tournament.command)
app.command("study")(study.command)
app.command("replay")(replay.command)
app.command("reproduce")(reproduce.command)
app.command("map")(write_map.command)
app.command("play")(play.command)
app.command("export")(export.command)
app.command("list")(look_up.list_names)
app.command("show")(look_up.show)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"microvolve {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Evolve readable unit micro for real-time strategy fights."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name need not fit the terminal's encoding
    try:
        with quiet_interrupts():
            app(prog_name="microvolve")
    except MicrovolveError as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
