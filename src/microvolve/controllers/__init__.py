"""What players decide. A controller is a compiled function and a declared table of parameters."""
