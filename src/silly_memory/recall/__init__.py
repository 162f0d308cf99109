"""Getting memory back out: ranking, history and the pack."""
