"""The tactician: a short list of rules for any unit type, with numbers relative to its figures."""
