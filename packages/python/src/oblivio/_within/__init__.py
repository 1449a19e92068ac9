"""`erase_within`: runs the binary's statements on the caller's connection."""
