"""What a reproduction finds: each published figure beside OpenBW's and ours."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from microvolve.engine import RULES_VERSION
from microvolve.games.notebook import html_table

ABSENT = "-"
COMPARISON_HEADINGS = ["Match", "Measure", "Paper", "OpenBW", "Ours", "95% interval", "Agrees"]
GENES_TITLE = "ECSL Table VII: the evolved genes"
GENES_NOTE = "Values are as the paper lists them. Ours is the best run's champion, with the range over all runs."


class Sheet(NamedTuple):
    """A table for people to read."""

    title: str
    note: str
    headings: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Comparison:
    match: str
    measure: str
    paper: float
    openbw: float | None
    ours: float
    interval: tuple[float, float]
    tolerance: float
    style: str = field(repr=False)  # a format specification

    @property
    def agrees(self) -> bool:
        """Whether ours is within the tolerance of the paper's."""
        return round(abs(self.ours - self.paper), 9) <= self.tolerance

    def shown(self, figure: float | None) -> str:
        return ABSENT if figure is None else format(figure, self.style)

    def cells(self) -> list[str]:
        figures = map(self.shown, (self.paper, self.openbw, self.ours))
        return [self.measure, *figures, " to ".join(map(self.shown, self.interval)), "yes" if self.agrees else "no"]

    def to_dict(self) -> dict[str, Any]:
        names = ("match", "measure", "paper", "openbw", "ours", "tolerance", "agrees")
        return {name: getattr(self, name) for name in names} | {"interval": list(self.interval)}


@dataclass(frozen=True)
class ComparisonTable:
    key: str
    title: str
    note: str
    rows: list[Comparison]

    @property
    def by_match(self) -> dict[str, list[Comparison]]:
        return {match: list(rows) for match, rows in groupby(self.rows, lambda row: row.match)}

    def sheet(self) -> Sheet:
        rows = [
            [match if row is group[0] else "", *row.cells()] for match, group in self.by_match.items() for row in group
        ]
        return Sheet(self.title, self.note, COMPARISON_HEADINGS, rows)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"rows": [row.to_dict() for row in self.rows]}


@dataclass(frozen=True)
class Curve:
    """Fitness by generation, from the random start onwards."""

    label: str
    scenario: str
    paper: list[list[int]]  # the generation and best fitness of each published point
    best: list[float]  # means over the runs
    mean: list[float]
    best_by_run: list[list[float]]


@dataclass(frozen=True)
class Genome:
    """Genes by name, with the values that the paper lists."""

    against: str
    scenario: str
    paper: dict[str, int]
    ours: list[dict[str, int]]  # each run's champion, the best on fresh games first
    players: list[str]  # the same champions, as `fight` takes them

    def cells(self, gene: str) -> list[str]:
        values = [champion[gene] for champion in self.ours]
        return [str(self.paper[gene]), f"{values[0]} ({min(values)}-{max(values)})"]


@dataclass(frozen=True)
class Reproduction:
    seed: int
    games: int  # of each match
    runs: int  # of each search
    generations: int
    tables: list[ComparisonTable] = field(repr=False)
    curves: list[Curve] = field(repr=False)
    genomes: list[Genome] = field(repr=False)

    @property
    def comparisons(self) -> list[Comparison]:
        return [row for table in self.tables for row in table.rows]

    @property
    def summary(self) -> str:
        agreeing = sum(row.agrees for row in self.comparisons)
        return (
            f"{agreeing} of {len(self.comparisons)} figures agree with the papers. Games a match: {self.games:,}. "
            f"Runs a search: {self.runs}. Generations: {self.generations}. Seed: {self.seed}. "
            f"Rules version: {RULES_VERSION}."
        )

    def genes_sheet(self) -> Sheet:
        headings = [f"{genome.against}: {source}" for genome in self.genomes for source in ("paper", "ours")]
        rows = [
            [gene, *(cell for genome in self.genomes for cell in genome.cells(gene))] for gene in self.genomes[0].paper
        ]
        return Sheet(GENES_TITLE, GENES_NOTE, ["Gene", *headings], rows)

    def sheets(self) -> list[Sheet]:
        return [*(table.sheet() for table in self.tables), self.genes_sheet()]

    def to_markdown(self) -> str:
        return "\n".join(self._markdown_lines()) + "\n"

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"tables": [table.to_dict() for table in self.tables], "rules_version": RULES_VERSION}

    def _markdown_lines(self) -> Iterator[str]:
        yield self.summary
        for sheet in self.sheets():
            yield from ("", f"### {sheet.title}", "", sheet.note, "")
            for cells in (sheet.headings, ["-"] * len(sheet.headings), *sheet.rows):
                yield f"| {' | '.join(cells)} |"

    def _repr_html_(self) -> str:
        return "".join(html_table(sheet.title, [sheet.headings, *sheet.rows]) for sheet in self.sheets())
