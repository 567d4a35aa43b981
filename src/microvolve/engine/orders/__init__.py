"""How commands become orders, when orders run, and what each does."""
