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
    "ground": "#232a31",
    "grid": "#2c343d",
    "wall": "#59626f",
    "rim": "#7d8795",
    "shadow": "#14181d",
    "text": "#e8ecf2",
    "faint": "#9aa5b5",
    "healthy": "#35c940",
    "hurt": "#f2d52e",
    "dying": "#f03a2e",
    "shields": "#5878ff",
    "energy": "#c06cf0",
    "cooldown": "#c5ccd6",
    "flash": "#fff3c4",
    "fire": "#ff6a2b",
    "influence": PURPLE,
    "choice": "#3cc9a0",
    "push": "#f06fb0",
}
PLAYERS = (SKY, ORANGE)  # ours and theirs, on the battlefield
NEUTRAL = "#8d9199"  # obstacles
HEALTH_COLOURS = ("dying", "hurt", "healthy")  # of a bar, by the third of its hit points that a unit is in
GRID_PX = 128  # between the lines on the ground

_MATERIALS = {
    "steel": "#c3c9d1",
    "dark": "#1a1f27",
    "glow": "#f4fbff",
    "red": "#e5392f",
    "venom": "#7fd13b",
    "crystal": "#8fe3f0",
    "rock": "#4a4f58",
}


def mix(colour: str, share: float, under: str = FIELD["ground"]) -> str:
    """This share of a colour, laid over another."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(under[1:]), strict=True)
    return "#" + bytes(round(top * share + bottom * (1 - share)) for top, bottom in pairs).hex()


def tones_of(colour: str) -> dict[str, str]:
    """What the parts of a unit are painted in, when its side has this colour."""
    return {"side": colour, "shade": mix(colour, 0.62, "#000000"), "tint": mix(colour, 0.55, "#ffffff"), **_MATERIALS}


def _terrain_inks(level: str, rock: str) -> tuple[str, ...]:
    """As `relief.py` numbers them."""
    cover = mix("#1f7a3a", 0.35, level)
    ground = level, mix("#d9cfa8", 0.3, level), mix("#000000", 0.3, level), cover, mix("#4fae5c", 0.5, cover)
    return *ground, rock, mix("#ffffff", 0.16, rock)


# By height. Higher ground is lighter, and so is the upper half of a cliff.
TERRAIN = tuple(map(_terrain_inks, (FIELD["ground"], "#373d3c", "#4b4e46"), ("#4a3b35", "#6b574a", "#8a745f")))
