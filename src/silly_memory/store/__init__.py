"""Everything on disk: the home, projects, events, the bank, the ledger and the index."""
