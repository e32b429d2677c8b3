"""A real name server on loopback, whose records may be edited while it runs."""

import socketserver
import threading
from ipaddress import ip_address

import dns.message
import dns.rcode
import dns.rdatatype
import dns.rrset


class NameServer:
    """`records` maps a name, or "*", to its addresses, to another name (a CNAME), or to a function giving either."""

    def __init__(self):
        self.records = {}
        self.ttl = 300
        self.failing = set()  # names that get SERVFAIL
        self.unanswered_types = set()  # such as "AAAA"
        self.questions = []  # (name, type)
        name_server = self

        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                data, socket = self.request
                if response := name_server._answer(dns.message.from_wire(data)):
                    socket.sendto(response.to_wire(), self.client_address)

        self._server = socketserver.UDPServer(("127.0.0.1", 0), Handler)
        self.address = self._server.server_address
        self.setting = "{}:{}".format(*self.address)  # the value for DNS_SERVERS
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, query):
        question, response = query.question[0], dns.message.make_response(query)
        name, wanted = question.name.to_text(omit_final_dot=True), dns.rdatatype.to_text(question.rdtype)
        self.questions.append((name, wanted))
        if wanted in self.unanswered_types:
            return None
        if name in self.failing:
            response.set_rcode(dns.rcode.SERVFAIL)
            return response
        seen = set()
        while isinstance(record := self._record(name), str) and name not in seen:
            seen.add(name)
            response.answer.append(dns.rrset.from_text(f"{name}.", self.ttl, "IN", "CNAME", f"{record}."))
            name = record
        if record is None:
            response.set_rcode(dns.rcode.NXDOMAIN)
        elif not isinstance(record, str):
            assert all(ip_address(address).is_loopback for address in record), "tests stay on this machine"
            if addresses := [address for address in record if (":" in address) == (wanted == "AAAA")]:
                response.answer.append(dns.rrset.from_text(f"{name}.", self.ttl, "IN", wanted, *addresses))
        return response

    def _record(self, name):
        record = self.records.get(name, self.records.get("*"))
        return record() if callable(record) else record
