"""Finds the element that holds a page's main content."""

from turbohtml import Element


def content_scope(body: Element) -> Element:
    mains = body.select("main, [role=main]")
    return mains[0] if len(mains) == 1 and mains[0].text.strip() else body


def main_content(scope: Element, is_article: bool) -> Element:
    return scope
