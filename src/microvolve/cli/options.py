"""Arguments and options that several commands share."""

from typing import Annotated

from typer import Argument, Option

ScenarioArgument = Annotated[str, Argument(metavar="SCENARIO", help="A built-in scenario's name, or a TOML file.")]
Ours = Annotated[str | None, Option(metavar="PLAYER", help="Our player.  [default: the scenario's, or tactician]")]
Theirs = Annotated[str | None, Option(metavar="PLAYER", help="The opponent.  [default: the scenario's, or advance]")]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same games.")]
Threads = Annotated[int | None, Option(metavar="N", help="Threads to play on.  [default: all usable cores]")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")]
Json = Annotated[bool, Option("--json", help="Print one JSON document.")]
Force = Annotated[bool, Option("--force", help="Replace files that already exist.")]
Corner = Annotated[tuple[int, int], Option(metavar="X Y", help="Where the scenario's top left corner is on the map.")]
