"""The jobs that the CLI and the library offer."""
