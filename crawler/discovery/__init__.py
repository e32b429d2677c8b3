"""The lists by which a site tells what it has, and what changed."""
