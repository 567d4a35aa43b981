"""Measurements of speed, fidelity and strength. Run each as `python -m benchmarks.NAME`."""
