import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, RemoteDisconnected

import pypdfium2
import pytest

from crawler.demo.pdf import pdf_bytes
from crawler.demo.server import HANG_UP, Reply


def get(web, name, path="/", headers=()):
    with closing(HTTPConnection(web.addresses[name], web.port)) as connection:
        connection.request("GET", path, headers={"Host": f"{name}:{web.port}", **dict(headers)})
        response = connection.getresponse()
        return response.status, response.read(), response.headers


def test_each_name_gets_its_own_routes_and_is_logged(web):
    web.add_site("a.test", "www.a.test", address="127.0.0.2", routes={"/ά": Reply("a")})
    web.add_site("b.test", address="127.0.0.2", routes={"*": lambda visit: Reply(visit.path)})

    assert get(web, "www.a.test", "/%CE%AC?x=1", {"User-Agent": "me"})[:2] == (200, b"a")
    assert get(web, "b.test", "/any?x=1")[:2] == (200, b"/any?x=1")
    assert get(web, "a.test", "/any")[0] == 404
    first = web.log[0]
    assert (first.host, first.address, first.user_agent, first.status) == ("www.a.test", "127.0.0.2", "me", 200)


def test_an_etag_holds_until_the_body_changes(web):
    routes = web.add_site("a.test", routes={"/": Reply("one")})
    known = {"If-None-Match": get(web, "a.test")[2]["ETag"]}
    assert get(web, "a.test", headers=known)[:2] == (304, b"")
    routes["/"] = Reply("two")
    assert get(web, "a.test", headers=known)[:2] == (200, b"two")


def test_the_gate_injects_failures(web):
    web.add_site("a.test", routes={"/": Reply(iter([b"in ", b"pieces"]))})
    web.gate = lambda visit: {"/busy": Reply(status=503), "/cut": HANG_UP}.get(visit.path)
    assert get(web, "a.test")[:2] == (200, b"in pieces")
    assert get(web, "a.test", "/busy")[0] == 503
    with pytest.raises(RemoteDisconnected):
        get(web, "a.test", "/cut")


def test_requests_in_flight_are_counted(web):
    together = threading.Barrier(3)
    web.add_site("a.test", routes={"/": lambda visit: Reply(str(together.wait()))})
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: get(web, "a.test"), range(3)))
    get(web, "a.test", "/alone")
    assert [visit.in_flight for visit in web.log] == [1, 2, 3, 1]


def test_pdf_text_can_be_read_back():
    pages = ["Πρόγραμμα σπουδών (2026), Δευτέρα, Ώρα", "Eĥoŝanĝo ĉiuĵaŭde"]
    with closing(pypdfium2.PdfDocument(pdf_bytes(*pages, title="Οδηγός"))) as document:
        assert [page.get_textpage().get_text_range() for page in document] == pages
        assert document.get_metadata_value("Title") == "Οδηγός"
