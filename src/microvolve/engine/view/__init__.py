"""The View: what one side may know, and the searches over it. Controllers read nothing else."""
