"""An invented web on loopback, for `scrapy demo` and the tests."""
