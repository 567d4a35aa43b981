"""A tournament as one self-contained page."""

from microvolve.games.tournament import MATRIX_NOTE, RANKING_NOTE, Tournament
from microvolve.viewer.labels import distinct_short_names
from microvolve.viewer.pages import render


def tournament_page(tournament: Tournament) -> str:
    return render(
        "tournament.html",
        title=tournament.scenario,
        tournament=tournament,
        names=distinct_short_names(tournament.players),
        ranking_note=RANKING_NOTE,
        matrix_note=MATRIX_NOTE,
    )
