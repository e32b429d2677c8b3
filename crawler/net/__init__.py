"""Names, addresses and HTTP."""
