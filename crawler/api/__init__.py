"""What programs import to read a store. Nothing here needs Scrapy."""
