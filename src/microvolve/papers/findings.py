"""What a reproduction finds: each published figure beside OpenBW's and ours."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from html import escape
from itertools import groupby
from typing import Any, NamedTuple

from microvolve.engine import RULES_VERSION
from microvolve.games.bounded_means import Interval
from microvolve.games.notebook import html_table
from microvolve.papers.published import papers

ABSENT = "-"
COMPARISON_HEADINGS = ["Match", "Measure", "Paper", "Its 95% interval", "OpenBW", "Ours", "Our 95% interval", "Agrees"]
YES, PERHAPS, NO, UNKNOWN = "yes", "perhaps", "no", "unknown"
VERDICT_MEANINGS = {
    YES: "the paper's figure lies within our interval. With few games that is wide, and says little.",
    PERHAPS: "it lies outside, but the two intervals overlap, so the gap may be the luck of the paper's own games.",
    NO: "the intervals do not overlap, so luck does not explain the gap, though it may be small.",
    UNKNOWN: "a single run of a search has no interval.",
}
SPREAD_NOTE = "The papers give no spreads. The interval of a paper's mean takes our spread at the paper's sample size."
FITTED_NOTE = "The layouts were fitted to the papers, so agreement is not independent confirmation."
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
    paper_interval: Interval | None
    openbw: float | None
    ours: float
    interval: Interval | None
    style: str = field(repr=False)  # a format specification

    @property
    def verdict(self) -> str:
        """One of VERDICT_MEANINGS. It is judged on the figures as they are shown, so that a reader can check it."""
        if self.interval is None or self.paper_interval is None:
            return UNKNOWN
        figures = self.paper, *self.paper_interval, *self.interval
        paper, paper_low, paper_high, low, high = (float(self.shown(each).rstrip("%")) for each in figures)
        return YES if low <= paper <= high else PERHAPS if low <= paper_high and paper_low <= high else NO

    @property
    def agrees(self) -> bool:
        return self.verdict == YES

    def shown(self, figure: float | Interval | None) -> str:
        if isinstance(figure, tuple):
            return " to ".join(map(self.shown, figure))
        return ABSENT if figure is None else format(figure, self.style)

    def cells(self) -> list[str]:
        figures = self.paper, self.paper_interval, self.openbw, self.ours, self.interval
        return [self.measure, *map(self.shown, figures), self.verdict]

    def to_dict(self) -> dict[str, Any]:
        names = ("match", "measure", "paper", "openbw", "ours", "agrees", "verdict")
        intervals = {"interval": self.interval, "paper_interval": self.paper_interval}
        return {name: getattr(self, name) for name in names} | {
            name: ends and list(ends) for name, ends in intervals.items()
        }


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
    def verdicts(self) -> Counter[str]:
        return Counter(row.verdict for row in self.comparisons)

    @property
    def meanings(self) -> dict[str, str]:
        """Of the verdicts that a reader needs."""
        return {word: text for word, text in VERDICT_MEANINGS.items() if word != UNKNOWN or self.verdicts[UNKNOWN]}

    @property
    def sources(self) -> list[str]:
        return papers().sources

    @property
    def notes(self) -> list[str]:
        """What a reader of the tables must know, a sentence or two each."""
        meanings = [f'Under "Agrees", "{word}" means that {text}' for word, text in self.meanings.items()]
        return [*meanings, SPREAD_NOTE, FITTED_NOTE, *self.sources]

    @property
    def summary(self) -> str:
        verdicts = self.verdicts
        return (
            f"Of {len(self.comparisons)} figures, {verdicts[YES]} agree with the papers, "
            f"{verdicts[PERHAPS]} perhaps do and {verdicts[NO]} do not. Games a match: {self.games:,}. "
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
        tables = [table.to_dict() for table in self.tables]
        return asdict(self) | {"tables": tables, "sources": list(self.sources), "rules_version": RULES_VERSION}

    def _markdown_lines(self) -> Iterator[str]:
        yield from (self.summary, "", *(f"- {note}" for note in self.notes))
        for sheet in self.sheets():
            yield from ("", f"### {sheet.title}", "", sheet.note, "")
            for cells in (sheet.headings, ["-"] * len(sheet.headings), *sheet.rows):
                yield f"| {' | '.join(cells)} |"

    def _repr_html_(self) -> str:
        tables = (html_table(sheet.title, [sheet.headings, *sheet.rows]) for sheet in self.sheets())
        return "".join([*tables, *(f"<p>{escape(note)}</p>" for note in self.notes)])
