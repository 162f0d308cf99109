"""Turning what the user asks for and what the agent notes into facts. Nothing here guesses what a sentence means."""
