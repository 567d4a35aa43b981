"""Fights as users describe them: the unit catalogue, scenario files and their validation."""
