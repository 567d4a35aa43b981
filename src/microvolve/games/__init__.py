"""Batches of games: their seeds, where they run, their outcomes and statistics."""
