"""One worker's part in a crawl, without Scrapy: what to fetch next, and what each answer means."""
