"""Whether a new statement repeats, replaces or contradicts an older one."""
