"""What must never reach the disk: private text, secrets and denied paths."""
