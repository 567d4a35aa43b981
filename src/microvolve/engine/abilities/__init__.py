"""Spells, forms, cloaks, passengers and launched units: a compiled program of its own. Start at `stage.py`."""
