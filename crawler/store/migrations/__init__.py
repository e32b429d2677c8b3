"""The steps by which a store reaches today's format."""
