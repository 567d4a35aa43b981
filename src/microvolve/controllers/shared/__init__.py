"""Tactics that more than one controller uses."""
