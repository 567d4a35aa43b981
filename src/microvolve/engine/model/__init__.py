"""The Model: all of a fight that never changes. It is read-only, and shared by every game and thread."""
