"""What learned players see and do, which the environments, Python agents and the `network` controller share."""
