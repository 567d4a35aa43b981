"""A controller outside the simulator: unit states in, orders out. Python and the native library run this one code."""
