"""Reports on memory: tasks, the timeline, and how well recall does on given cases."""
