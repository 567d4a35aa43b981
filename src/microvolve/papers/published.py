"""The experiments and their published figures, as `published.toml` gives them."""

from functools import cache
from pathlib import Path

from microvolve.files import Document, read_toml

PUBLISHED, EVOLVED = "published", "evolved"  # players that stand for genomes


class Recorded(Document):
    """A match in OpenBW, from the first player's side. Draws include timeouts."""

    id: str
    games: int
    wins: int
    draws: int
    killed: float
    lost: float


class Match(Document):
    label: str
    players: list[str]
    swap_ends: bool = False
    paper: dict[str, float | list[int]]
    openbw: Recorded | None = None

    def published(self, measure: str) -> float:
        figure = self.paper[measure]
        return figure[0] / figure[1] if isinstance(figure, list) else figure


class Experiment(Document):
    key: str
    title: str
    note: str
    scenario: str
    games: int  # behind each of the paper's figures
    measures: list[str]
    matches: list[Match]


class PublishedCurve(Document):
    label: str
    runs: int
    best: list[list[int]]  # generation and fitness


class Search(Document):
    label: str
    scenario: str
    curve: PublishedCurve | None = None


class Papers(Document):
    sources: list[str]
    tables: list[Experiment]
    searches: list[Search]


@cache
def papers() -> Papers:
    path = Path(__file__).with_suffix(".toml")
    return Papers.check(read_toml(path), path.name)
