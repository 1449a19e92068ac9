"""The version of this package, and of the only binary that it accepts."""

__version__ = "0.1.0"
