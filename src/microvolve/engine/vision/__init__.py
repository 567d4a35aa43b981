"""Fog of war: which tiles each side lights, and so which units it sees."""
