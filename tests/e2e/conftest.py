import socketserver
import threading
from contextlib import closing

import dns.message
import dns.rcode
import pytest

from crawler.demo.server import Web
from tests.e2e.harness import HOST, Crawl


class _NoSuchName(socketserver.BaseRequestHandler):
    def handle(self):
        query, socket = self.request
        answer = dns.message.make_response(dns.message.from_wire(query))
        answer.set_rcode(dns.rcode.NXDOMAIN)
        socket.sendto(answer.to_wire(), self.client_address)


@pytest.fixture(scope="session")
def name_server():
    """Knows no name, so that no lookup leaves the machine."""
    with socketserver.UDPServer(("127.0.0.1", 0), _NoSuchName) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_address[1]}"
        server.shutdown()


@pytest.fixture
def site(web):
    """The routes of HOST, where `crawl` starts."""
    return web.add_site(HOST, f"www.{HOST}")


@pytest.fixture
def crawl(web, tmp_path, name_server):
    with closing(Crawl(web, tmp_path, name_server)) as runner:
        yield runner


@pytest.fixture(scope="module")
def shared_crawl(tmp_path_factory, name_server):
    """Like `crawl`, for one scenario that several tests of a module look at. Its web is `shared_crawl.web`."""
    with Web() as web, closing(Crawl(web, tmp_path_factory.mktemp("shared"), name_server)) as runner:
        yield runner
