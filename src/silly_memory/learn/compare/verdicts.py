"""How a new statement can stand to an older one."""

REPEATS = "repeats"
REPLACES = "replaces"
CONFLICTS = "conflicts"
UNRELATED = "unrelated"
