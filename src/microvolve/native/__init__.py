"""Exporting a player as a shared library with a C header. It holds the package's own compiled code, and no Python."""
