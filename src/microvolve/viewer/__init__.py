"""Replays, reports and plots."""
