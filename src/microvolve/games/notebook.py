"""Plain tables for Jupyter to display."""

from collections.abc import Sequence
from html import escape


def html_table(caption: str, rows: Sequence[Sequence[str]]) -> str:
    """The first row holds the headings. No text is read as markup."""
    lines = (
        "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
        for tag, row in zip(["th", *["td"] * len(rows)], rows, strict=False)
    )
    return f"<table><caption>{escape(caption)}</caption>{''.join(lines)}</table>"
