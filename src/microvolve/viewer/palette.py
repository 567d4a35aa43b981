"""The colours of pages, figures and GIFs. They are Okabe and Ito's, which colour-blind viewers tell apart."""

BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY, YELLOW = SERIES = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#cc79a7",
    "#56b4e9",
    "#f0e442",
)
OURS, THEIRS = BLUE, ORANGE

# A figure's neutral colours. In a page each becomes the variable of that name, and so follows the reader's theme.
INK, MUTED, RULE, PAPER = "#1b2028", "#5c6675", "#dde1e7", "#fefefe"
THEMED = {"ink": INK, "muted": MUTED, "rule": RULE, "paper": PAPER}
