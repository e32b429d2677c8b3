"""The database that holds the crawl, and the files derived from it."""
