"""Joins Scrapy's engine to one worker's part in a crawl."""
