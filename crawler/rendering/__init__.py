"""Which pages are given to the browser, and when what it shows is believed."""
