"""One local, automatic memory for coding agents."""

__version__ = "2.0.0"
