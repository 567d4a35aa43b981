"""Self-contained HTML pages, from the templates in `templates/`. All text is escaped unless it is `Markup`."""

import hashlib
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from microvolve import __version__
from microvolve.engine import RULES_VERSION
from microvolve.viewer import palette

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE_INCHES = (4.8, 3.0)  # at this width, a figure's text is still legible on a phone
_FIGURE_STYLE = {
    "font.size": 10,
    "text.parse_math": False,
    "text.color": palette.INK,
    "axes.prop_cycle": f"cycler('color', {[colour[1:] for colour in palette.SERIES]})",
    "axes.edgecolor": palette.MUTED,
    "axes.labelcolor": palette.MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": palette.RULE,
    "xtick.color": palette.MUTED,
    "ytick.color": palette.MUTED,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "microvolve",
}


def render(template: str, **context: Any) -> str:
    """Fill in a template. One that extends `base.html` needs a `title`."""
    page = _environment().get_template(template).render(context)
    return page.encode(errors="backslashreplace").decode()  # a file's name can hold bytes that are not UTF-8


@contextmanager
def new_figure(inches: tuple[float, float] = FIGURE_INCHES) -> Iterator["Figure"]:
    """A figure in the pages' style, whatever the user's own settings. Draw and inline it inside the block."""
    import matplotlib.style
    from matplotlib.figure import Figure

    with matplotlib.style.context(["default", _FIGURE_STYLE]):
        yield Figure(inches, layout="constrained")


def inline_figure(figure: "Figure", description: str) -> Markup:
    """The figure as an SVG element that scales with the page. `description` is for screen readers."""
    text = io.StringIO()
    no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(text, format="svg", transparent=True, metadata=no_metadata)
    opening, body = text.getvalue().partition("<svg")[2].split(">", 1)
    body = re.sub(r"<style.*?</style>", "", body, flags=re.DOTALL)  # it would apply to the whole page
    prefix = "f" + hashlib.sha256(body.encode()).hexdigest()[:6]

    def adapt(tag: re.Match[str]) -> str:
        adapted = re.sub(r'( id="|href="#|url\(#)', rf"\1{prefix}-", tag[0])
        for name, colour in palette.THEMED.items():
            adapted = adapted.replace(f": {colour}", f": var(--{name})")
        return adapted

    view_box = opening.partition('viewBox="')[2].partition('"')[0]
    element = Markup('<svg class="figure" role="img" aria-label="{}" viewBox="{}">').format(description, view_box)
    return element + Markup(re.sub(r"<[^>]+>", adapt, body))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("microvolve.viewer"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )

    def asset(name: str) -> Markup:
        assert environment.loader
        return Markup(environment.loader.get_source(environment, name)[0])

    environment.globals.update(asset=asset, version=__version__, rules_version=RULES_VERSION)
    return environment
