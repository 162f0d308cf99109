"""What runs by itself: the hook and the worker."""
