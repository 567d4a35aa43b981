"""Studies: many tournaments and searches in one resumable call, with flat tables of what happened."""
