"""The site that the stores of format 1 were made from. It is reached through a proxy, so its URLs have no port."""

from urllib.parse import unquote

from crawler.demo.replies import page, pdf, redirect
from crawler.demo.server import NOT_FOUND
from tests.e2e.harness import article

HOME = "http://example.test/"


def serve(web, week):
    """Returns the environment that leads a crawl there."""
    deadline = {1: "12 Μαρτίου", 2: "19 Μαρτίου", 3: "26 Μαρτίου"}[week]
    routes = {
        "": article("Home", "/εξετάσεις", "/news", "/copy", "/moved", "/guide.pdf", "/broken", *["/old"] * (week == 1)),
        "εξετάσεις": page("Εξετάσεις", f"<p>Οι δηλώσεις των μαθημάτων λήγουν στις {deadline}.</p>", language="el"),
        "news": article("News", head='<meta property="article:published_time" content="2026-02-03T10:00:00Z">'),
        "copy": article("News"),
        "moved": redirect("/news"),
        "guide.pdf": pdf("The guide to studies", "Laboratories open at nine", title="Study guide"),
        **({"old": article("Old")} if week == 1 else {}),
    }
    web.gate = lambda visit: routes.get(unquote(visit.path.removeprefix(HOME)), NOT_FOUND)
    return {"http_proxy": f"http://127.0.0.1:{web.port}"}
