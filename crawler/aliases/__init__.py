"""Which names are one site."""
