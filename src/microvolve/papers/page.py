"""A reproduction as one self-contained page."""

import numpy as np
from markupsafe import Markup

from microvolve.papers.findings import SPREAD_NOTE, Curve, Reproduction
from microvolve.viewer import palette
from microvolve.viewer.pages import inline_figure, new_figure, render

BAND_OPACITY = 0.15


def reproduction_page(found: Reproduction) -> str:
    figures = [(curve, _drawn(curve)) for curve in found.curves]
    return render(
        "reproduce.html", title="The papers, reproduced", found=found, figures=figures, spread_note=SPREAD_NOTE
    )


def _drawn(curve: Curve) -> Markup:
    generations = np.arange(len(curve.best))
    with new_figure() as figure:
        axes = figure.subplots()
        lowest, highest = np.min(curve.best_by_run, axis=0), np.max(curve.best_by_run, axis=0)
        axes.fill_between(generations, lowest, highest, color=palette.OURS, alpha=BAND_OPACITY, linewidth=0)
        axes.plot(generations, curve.best, color=palette.OURS, label="Ours, best")
        axes.plot(generations, curve.mean, color=palette.OURS, linestyle=":", label="Ours, population mean")
        axes.plot(*np.transpose(curve.paper), "D", color=palette.THEIRS, label="Paper, best")
        axes.set(xlabel="Generation", ylabel="Fitness")
        axes.legend(loc="lower right")
        return inline_figure(figure, f"{curve.label}: fitness by generation")
