import re

from microvolve.viewer.pages import inline_figure, new_figure, render

AWKWARD = "</script><b>x $a_$"


def drawn(label):
    with new_figure() as figure:
        axes = figure.subplots()
        axes.plot([0, 1], [2, 3], label=label)
        axes.legend()
        return inline_figure(figure, label)


def test_text_is_escaped_in_pages_and_figures():
    for html in (render("base.html", title=AWKWARD), drawn(AWKWARD)):
        assert "<b>" not in html
        assert "&lt;/script&gt;&lt;b&gt;x $a_$" in html


def test_a_figure_is_the_same_bytes_each_time_and_shares_no_id_with_another():
    assert drawn("one") == drawn("one")
    first, second = (set(re.findall(r' id="(.*?)"', drawn(label))) for label in ("one", "two"))
    assert first
    assert not first & second
