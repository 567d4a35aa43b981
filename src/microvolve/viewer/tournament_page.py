"""A tournament as one self-contained page."""

from microvolve.games.tournament import Tournament
from microvolve.viewer.pages import render


def tournament_page(tournament: Tournament) -> str:
    return render("tournament.html", title=tournament.scenario, tournament=tournament)
