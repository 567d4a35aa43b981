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

# The battlefield is dark under any theme.
FIELD = {
    "void": "#0b0e13",
    "ground": "#161c25",
    "grid": "#2a3341",
    "wall": "#465163",
    "text": "#e8ecf2",
    "faint": "#9aa5b5",
    "health": "#e8ecf2",
    "shields": "#8f9dff",
    "cooldown": YELLOW,
    "influence": PURPLE,
    "choice": "#3cc9a0",
    "push": "#f58a47",
}
PLAYERS = (SKY, ORANGE)  # ours and theirs, on the battlefield
GRID_PX = 128  # between the dots on the ground
