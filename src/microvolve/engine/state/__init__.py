"""The State of one game, the Scratch that is rebuilt from it, and the life cycle of its units."""
