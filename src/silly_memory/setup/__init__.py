"""Putting silly-memory on a machine, keeping it healthy, moving it and taking it off."""
