"""Brood War's combat rules, a module each. `frame.step` plays one frame."""

RULES_VERSION = 6
"""Raised whenever the same scenario, players and seed can give another outcome."""
