"""Scrapy's settings. What differs from site to site is in `webwatch.toml`."""

import os

BOT_NAME = "webwatch"
USER_AGENT = "Mozilla/5.0 (compatible; webwatch; a change monitor)"
MONGO_URI = os.environ.get("MONGO_URI", "")

SPIDER_MODULES = ["webwatch.spiders"]
NEWSPIDER_MODULE = "webwatch.spiders"
SPIDER_LOADER_CLASS = "webwatch.spiders.loader.SiteLoader"

# The frontier limits each host and orders the work, so these only bound the process as a whole.
CONCURRENT_REQUESTS = 300
CONCURRENT_ITEMS = 200
RESPONSE_MAX_ACTIVE_SIZE = 12 * 2**20
REACTOR_THREADPOOL_MAXSIZE = 32
SCHEDULER_PRIORITY_QUEUE = "scrapy.pqueues.ScrapyPriorityQueue"
SCHEDULER_MEMORY_QUEUE = "scrapy.squeues.FifoMemoryQueue"

DOWNLOAD_MAXSIZE = 32 * 2**20
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_DELAY_JITTER = 0
CONNECTION_KEEPALIVE_TIMEOUT = 15
DNS_TIMEOUT = 15
REDIRECT_MAX_TIMES = 10
RETRY_TIMES = 1
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True

DOWNLOAD_HANDLERS = {
    "http": "webwatch.crawl.handler.SiteHandler",
    "https": "webwatch.crawl.handler.SiteHandler",
    **dict.fromkeys(["data", "file", "ftp", "ftps", "s3"]),
}

# Each of Scrapy's defaults costs time on every request, so only those that are needed are named.
DOWNLOADER_MIDDLEWARES_BASE = {
    "webwatch.middlewares.private.PrivateAddresses": 50,
    "webwatch.middlewares.robots.Robots": 100,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": 550,
    "webwatch.middlewares.pace.Pace": 560,
    "webwatch.middlewares.transfer.Decompression": 590,
    "webwatch.middlewares.transfer.Redirects": 600,
    "webwatch.middlewares.transfer.Cookies": 700,
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": 750,
}
SPIDER_MIDDLEWARES_BASE = {
    "webwatch.middlewares.urls.UrlMiddleware": 100,
}
ITEM_PIPELINES = {
    "webwatch.pipelines.analyse.AnalysePipeline": 100,
    "webwatch.pipelines.store.StorePipeline": 200,
}
EXTENSIONS_BASE = {
    "scrapy.extensions.closespider.CloseSpider": 0,
    "scrapy.extensions.feedexport.FeedExporter": 0,
    "webwatch.crawl.account.Account": 0,
}

TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
WARN_ON_GENERATOR_RETURN_VALUE = False
LOG_LEVEL = "WARNING"
LOG_VERSIONS: list[str] = []
LOG_LEVELS = {
    # What these say of a download is in the crawl's account, or would show a secret.
    "scrapy.core.downloader.handlers.http11": "ERROR",
    "scrapy.core.downloader.tls": "ERROR",
    "scrapy.downloadermiddlewares.httpcompression": "ERROR",
    "scrapy.downloadermiddlewares.retry": "INFO",
    "pymongo": "WARNING",
}
DEFAULT_DROPITEM_LOG_LEVEL = "DEBUG"
FEED_EXPORT_ENCODING = "utf-8"
