"""A web of any size that costs next to nothing to serve: python generated_web.py PORT [FOLDER].

Page n of /SIZE/FANOUT/LATENCY_MS/ links to its FANOUT children, to ten other pages, and to a menu.
With a FOLDER, its pages are served under /files/, and its large.pdf too. Every page has an ETag.
"""

import asyncio
import random
import sys
from pathlib import Path
from urllib.parse import unquote

import uvloop

WORDS = """το τμήμα φοιτητές μάθημα εξάμηνο γραμματεία δήλωση εργαστήριο αίθουσα εξετάσεις πρόγραμμα σπουδών εργασία
δίκτυα ενέργεια αίτηση έρευνα απόφαση για και με από στην θα είναι των νέα ώρα ημέρα τμήματος οδηγός""".split()  # noqa: SIM905


def generated_page(host: str, size: int, fanout: int, number: int) -> bytes:
    chance = random.Random(f"{host} {number}")
    children = range(number * fanout + 1, min(size, number * fanout + fanout + 1))
    others = [chance.randrange(number + 1) for _ in range(10)]
    links = "".join(f'<li><a href="{n}">{chance.choice(WORDS)}</a></li>' for n in (*children, *others))
    menu = "".join(f'<li><a href="{n}">{WORDS[n]}</a></li>' for n in range(min(size, 20)))
    title = " ".join(chance.choices(WORDS, k=5))
    text = "".join(f"<p>{' '.join(chance.choices(WORDS, k=45))}.</p>" for _ in range(5))
    return (
        f'<!DOCTYPE html><html lang="el"><head><title>{title}</title></head><body><nav><ul>{menu}</ul></nav>'
        f"<main><h1>{title}</h1>{text}<ul>{links}</ul></main><footer>{host}</footer></body></html>"
    ).encode()


def file_page(folder: Path, path: str) -> bytes | None:
    if path == "/":
        indexes = sorted(index.relative_to(folder) for index in folder.rglob("index.html"))
        return "".join(f'<p><a href="/files/{index}">{index}</a></p>' for index in indexes).encode()
    file = folder / unquote(path.removeprefix("/files/"))
    return file.read_bytes() if ".." not in file.parts and file.suffix == ".html" and file.is_file() else None


class Connection(asyncio.Protocol):
    def __init__(self, folder: Path | None) -> None:
        self._folder, self._received = folder, b""

    def connection_made(self, transport: asyncio.Transport) -> None:
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        self._received += data
        if self._received.endswith(b"\r\n\r\n"):
            request, self._received = self._received.decode(), b""
            latency, reply = self._answer(request)
            asyncio.get_running_loop().call_later(latency, self._send, reply)

    def _send(self, reply: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(reply)

    def _answer(self, request: str) -> tuple[float, bytes]:
        path, host = request.split()[1], request.split("Host: ")[1].split()[0]
        parts = path.split("/")[1:]
        generated = len(parts) == 4 and all(map(str.isdecimal, parts))
        latency = int(parts[2]) / 1000 if generated else 0
        if "If-None-Match" in request:
            return latency, b"HTTP/1.1 304 Not Modified\r\n\r\n"
        if path.endswith(".pdf") and self._folder:
            pdf = (self._folder / "large.pdf").read_bytes()
            return 0, b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(pdf), pdf)
        if generated:
            body = generated_page(host, int(parts[0]), int(parts[1]), int(parts[3]))
        else:
            body = self._folder and file_page(self._folder, path)
        if not body:
            return latency, b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
        head = 'HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nETag: "1"\r\nContent-Length: %d\r\n\r\n'
        return latency, (head % len(body)).encode() + body


async def serve(port: int, folder: Path | None) -> None:
    addresses = [f"127.0.0.{number}" for number in range(1, 202)]
    server = await asyncio.get_running_loop().create_server(lambda: Connection(folder), addresses, port)
    print("ready", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(serve(int(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None))
