"""Headless Chromium, cut off from the network: whatever a page asks for is fetched by a function that it is given."""
