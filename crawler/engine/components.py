"""The parts that a TextSpider runs on. Any other spider of the project keeps Scrapy's own.

Scrapy imports even the components that are switched off, so these lists replace its own.
The frontier does the work of its other middlewares, and does it durably.
"""

OWN_MIDDLEWARES = {
    "crawler.middlewares.RobotsMiddleware": 100,
    "crawler.middlewares.AliasMiddleware": 200,
    "crawler.middlewares.ConditionalMiddleware": 300,
    "crawler.middlewares.CompressionMiddleware": 590,
    "crawler.middlewares.RedirectMiddleware": 600,
    "crawler.middlewares.ProxyMiddleware": 750,
    "crawler.middlewares.BackoffMiddleware": 800,
    "crawler.middlewares.CookieMiddleware": 850,
    "crawler.engine.warc.WarcMiddleware": 900,
}

OWN_PIPELINES = {
    "crawler.pipelines.HtmlPipeline": 100,
    "crawler.pipelines.FilePipeline": 200,
    "crawler.pipelines.ChangePipeline": 900,
    "crawler.pipelines.FeedPipeline": 950,
}

COMPONENTS = {
    "SCHEDULER": "crawler.engine.scheduler.FrontierScheduler",
    "DOWNLOADER": "crawler.engine.downloader.Downloader",
    "DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS": True,
    "DOWNLOADER_MIDDLEWARES_BASE": OWN_MIDDLEWARES,
    "SPIDER_MIDDLEWARES_BASE": {},
    "ITEM_PROCESSOR": "crawler.engine.item_processor.ItemProcessor",
    "ITEM_PIPELINES_BASE": OWN_PIPELINES,
    "EXTENSIONS_BASE": {
        "crawler.extensions.Stats": 0,
        "scrapy.extensions.logcount.LogCount": 0,
        "scrapy.extensions.closespider.CloseSpider": 0,
        "scrapy.extensions.feedexport.FeedExporter": 0,
        "scrapy.extensions.memusage.MemoryUsage": 0,
        "crawler.extensions.BugWatch": 0,
        "crawler.extensions.Progress": 0,
    },
}

# Only a spider with code of its own makes requests, and so pays for these. Login forms often demand a Referer.
FOR_OWN_REQUESTS = {
    "SPIDER_MIDDLEWARES_BASE": {
        "scrapy.spidermiddlewares.referer.RefererMiddleware": 700,
        "scrapy.spidermiddlewares.depth.DepthMiddleware": 900,
    },
    "DOWNLOADER_MIDDLEWARES_BASE": {"crawler.engine.shared_downloads.SharedDownloads": 950},
}
