"""Users' own controllers: loading a file, writing checks into its functions, and compiling them."""
