"""The viewer: one page that holds everything it shows."""
