"""Which URL is requested next, and when."""
