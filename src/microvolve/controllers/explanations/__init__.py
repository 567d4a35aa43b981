"""Controllers in words: their rules as sentences, and which of their parameters cannot act in a fight."""
