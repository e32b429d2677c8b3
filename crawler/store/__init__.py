"""The database that holds the crawl. All SQL is here."""
