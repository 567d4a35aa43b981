"""Bayesian unit control (Synnaeve and Bessière, 2011)."""
