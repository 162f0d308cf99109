"""Deciding what lasts: extraction, reconciliation and decay."""
