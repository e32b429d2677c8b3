"""One real Chromium for all pages. Their requests are answered from a table."""

import asyncio
import re
import select
import socket
from contextlib import ExitStack

import pytest

from crawler.net.browser.messages import Options, Served
from crawler.net.browser.resources import Resources
from crawler.net.errors import FetchError
from crawler.net.transfer import Reply
from tests.browsers import PROGRAM, needs_browser

pytestmark = needs_browser

SITE = "https://app.test"
OPENING = "<!doctype html><h1>A page with a headline that is long enough to be text</h1><main id=main></main>"
HELPERS = (
    "const add = html => main.insertAdjacentHTML('beforeend', html), get = async url => (await fetch(url)).text();"
)


class Stage:
    def __init__(self, runner, **options):
        from crawler.net.browser.chromium import Chromium

        self.runner, self.files, self.asked = runner, {}, []
        self.browser = Chromium(Options(PROGRAM, "Tester/1", **options), Resources(self._fetch))

    def show(self, script="", html="", path="/"):
        self.asked.clear()
        page = f"{OPENING}{html}<script>{HELPERS}{script}</script>"
        return self.runner.run(self.browser.render(Served(SITE + path, page.encode())))

    @property
    def paths(self):
        return [request.url.removeprefix(SITE) for request in self.asked]

    async def _fetch(self, request):
        self.asked.append(request)
        path = request.url.removeprefix(SITE)
        if path.startswith("/slow"):
            await asyncio.sleep(1.5)
        if path == "/unreachable":
            raise FetchError("cannot connect", unreachable=True)
        answer = self.files.get(path, f"answer to {path}{request.body.decode()}")
        media_type = b"text/javascript" if path.endswith(".js") else b"text/plain"
        return answer if isinstance(answer, Reply) else Reply(200, {b"Content-Type": [media_type]}, answer.encode())


@pytest.fixture(scope="module")
def stage():
    with asyncio.Runner() as runner:
        stage = Stage(runner, memory=300 * 2**20, timeout=8)
        yield stage
        runner.run(stage.browser.close())


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("get('/slow').then(add)", "answer to /slow"),
        ("get('/a').then(() => get('/b')).then(add)", "answer to /b"),
        (
            "const r = new XMLHttpRequest(); r.open('POST', '/q'); r.onload = () => add(r.response); r.send('?7')",
            "/q?7",
        ),
        ("setTimeout(() => setTimeout(() => add('la' + 'te'), 300), 300)", "late"),
        (
            "const {port1, port2} = new MessageChannel(), end = Date.now() + 700; port2.postMessage(0);"
            "port1.onmessage = () => Date.now() < end ? port2.postMessage(0) : add('work' + 'ed')",
            "worked",
        ),
        ("import('/slow-part.js').then(part => add(part.default))", "from a module"),
        ("const w = new Worker('/worker.js'); w.onmessage = event => add(event.data); w.postMessage(1)", "to /sum"),
        ("alert('!'); setInterval(() => fetch('/poll'), 200); add('poll' + 'ing')", "polling"),
        ("(function spin() { requestAnimationFrame(spin); })(); add('spin' + 'ning')", "spinning"),
        ("main.append('slotted'); main.attachShadow({mode: 'closed'}).innerHTML = '<p>in <slot>'", "in <slot>slotted"),
        ("add(navigator.userAgent)", "Tester/1"),
        ("history.replaceState(null, '', '/el/home/')", f'<base href="{SITE}/el/home/">'),
        ("fetch('/moved').then(r => add(r.url))", f"{SITE}/there"),
    ],
)
def test_the_text_is_waited_for(stage, script, text):
    stage.files["/slow-part.js"] = "export default 'from a module'"
    stage.files["/worker.js"] = "onmessage = async () => postMessage(await (await fetch('/sum')).text())"
    stage.files["/moved"] = Reply(302, {b"Location": [b"/there"]})
    rendered = stage.show(script)
    assert text in rendered.html
    assert "<script" not in rendered.html
    assert rendered.misses == []


def test_only_scripts_styles_and_data_are_fetched_and_code_only_once(stage):
    html = """<link rel=stylesheet href=/once.css><link rel=prefetch href=/next.js><link rel=icon href=/icon.png>
    <style>@font-face {font-family: f; src: url(/f.woff2)} h1 {font-family: f; background: url(/back.png)}</style>
    <img src=/photo.jpg><video src=/film.mp4 autoplay></video><iframe src=/frame></iframe>
    <form id=form method=post action=/order></form><script src=/once.js></script>"""
    script = """navigator.sendBeacon('/beacon'); fetch('/seen', {mode: 'no-cors'}); new Image().src = '/pixel';
    fetch('/item', {method: 'DELETE'}); new EventSource('/events'); open('/popup'); form.submit(); get('/menu')"""
    stage.files["/once.js"] = ""
    asked = []
    for number in range(3):
        stage.show(script, html, f"/{number}")
        asked += stage.paths
    assert sorted(asked) == ["/menu", "/menu", "/once.css", "/once.js"]


def test_each_route_is_loaded_afresh_without_what_the_last_page_stored(stage):
    script = "add(`[${location.hash} ${localStorage.getItem('seen')}${document.cookie}]`);"
    script += "document.cookie = 'seen=' + (localStorage.seen = 1)"
    for route in ("#/a", "#/b", "#!c"):
        assert f"[{route} null]" in stage.show(script, path=f"/{route}").html


def test_a_heading_named_by_a_parameter_is_no_route_of_its_own(stage):
    html = '<h2 id=use><a href="#/a?id=use">Use</a></h2><a href="#/b?id=top">B</a><a href="#/c?page=2">C</a>'
    shown = stage.show(html=html, path="/#/a").html
    assert all(f'href="{link}"' in shown for link in ("#use", "#/b#top", "#/c?page=2"))
    assert 'href="#/item?id=7"' in stage.show(html='<a href="#/item?id=7">Item</a>').html


def test_a_page_that_forwards_stays_and_says_where_to(stage):
    rendered = stage.show("location.href = '/el/'; add('still ' + 'here')")
    assert (rendered.forward, stage.paths) == (f"{SITE}/el/", [])
    assert "still here" in rendered.html


def test_what_could_not_be_loaded_is_named(stage):
    stage.files |= {"/broken": Reply(503), "/lost.js": Reply(404)}
    rendered = stage.show("get('/broken'); get('/unreachable')", "<script src=/lost.js></script>")
    assert {(miss.url.removeprefix(SITE), miss.reason, miss.transient) for miss in rendered.misses} == {
        ("/broken", "HTTP 503", True),
        ("/unreachable", "cannot connect", True),
        ("/lost.js", "HTTP 404", False),
    }
    assert not rendered.has_data


MORE = """let n = 0; const more = async () => n < 4 &&
  add(`<p style="height: 900px"><a href="/post/${++n}">${await get('/list/' + n)}</a>`);"""


@pytest.mark.parametrize(
    ("html", "script"),
    [
        ("<p id=end>.", "new IntersectionObserver(seen => seen[0].isIntersecting && more()).observe(end)"),
        ("", "more(); onscroll = () => scrollY + innerHeight >= document.body.scrollHeight - 50 && more()"),
        ("<button onclick=more()>Load more</button>", ""),
        ("<a href=# onclick='more(); return false'>Δείτε περισσότερα »</a>", ""),
        ("<div class=load-more onclick=more()>+</div>", ""),
    ],
)
def test_a_list_is_grown_to_its_end(stage, html, script):
    rendered = stage.show(MORE + script, html)
    assert all(f"answer to /list/{number}<" in rendered.html for number in (1, 2, 3, 4))
    assert not rendered.cut


def test_an_endless_list_is_cut(stage, monkeypatch):
    monkeypatch.setattr("crawler.net.browser.tab.MOST_ROUNDS", 3)
    rendered = stage.show("let n = 0", "<button onclick='add(`<p>Item ${++n}`)'>Show more</button>")
    assert (rendered.html.count("<p>Item"), rendered.cut) == (3, True)


def test_no_form_is_sent_and_no_other_button_is_pressed(stage):
    html = """<form onsubmit="get('/sent')"><button onclick="get('/pressed')">Load more</button></form>
    <button onclick="get('/bought')">Buy</button><a href=/elsewhere onclick="get('/left')">Show more</a>"""
    stage.show(html=html)
    assert stage.paths == []


def test_buttons_that_lead_to_other_pages_give_only_links(stage):
    script = """const cards = () => main.innerHTML = '<p>' + 'The first text. '.repeat(20) +
      '<button onclick=leave(1)>More</button><button onclick=leave(2)>More</button>';
    const leave = n => { history.pushState(0, '', '/item/' + n); main.innerHTML = '<p>Another<a href=/found>Link</a>' };
    (onpopstate = cards)()"""
    shown = stage.show(script).html
    assert shown.count("The first text.") == 20
    assert "Another" not in shown
    assert all(f'href="{SITE}{path}"' in shown for path in ("/found", "/item/1", "/item/2"))


PARTS = """const bit = n => `<p>Part ${n} of the text, ${'abc'[n - 1].repeat(50)}</p>`, three = [1, 2, 3];
const show = html => { main.innerHTML = html };"""


@pytest.mark.parametrize(
    "script",
    [
        """const tab = n => show(three
          .map(i => `<button role=tab aria-selected=${i == n} onclick=tab(${i})>T${i}</button>`)
          .join('') + `<div role=tabpanel>${bit(n)}</div>`); tab(1)""",
        """const ask = n => show(three.map(i => `<div><button aria-expanded=${i == n} onclick=ask(${i})>
          Why ${i}?</button>${i == n ? bit(i) : ''}</div>`).join('')); ask(0)""",
        """show(three.map(i => `<details ontoggle="this.innerHTML += bit(${i})">
          <summary>Why?</summary></details>`).join(''))""",
        """const page = n => show(`<table><tr><td>Same<td>${bit(n)}</table><span>Page ${n}</span>
          <button aria-label="Next page" onclick=page(${Math.min(n + 1, 3)})>›</button>`); page(1)""",
        """const page = n => show(bit(n) + `<div onclick=page(${Math.min(n + 1, 3)})>Older posts</div>`); page(1)""",
        """(onhashchange = () => show('<a href=#v2>Two</a><a href=#v3>Three</a>' + bit(location.hash[2] ?? 1)))()""",
        """main.style = 'height: 300px; overflow: auto'; show('<div id=list style="height: 900px"></div>');
        (main.onscroll = () => list.innerHTML = bit(1 + Math.floor(main.scrollTop / 300)))()""",
        """const box = document.body.appendChild(document.createElement('div')); box.role = 'dialog';
        show([3, 2, 1].map(i => `<button onclick="box.innerHTML = bit(${i})">Read more</button>`).join(''))""",
        """const tab = n => show(three.map(i => `<button role=tab onclick=tab(${i})>T${i}</button>`).join('') +
          `<div><h2>Same</h2><div>Part ${n} of it</div></div>`); tab(1)""",
    ],
    ids=["tabs", "accordion", "details", "pager", "older", "views", "window", "dialog", "digits"],
)
def test_what_is_shown_in_turn_is_gathered_once_and_in_order(stage, script):
    rendered = stage.show(PARTS + script)
    assert re.findall(r"Part (\d) of", rendered.html) == ["1", "2", "3"]
    assert not rendered.cut


def test_an_empty_calendar_is_not_leafed_through(stage):
    script = """let n = 0; const month = () => main.innerHTML = `<h2>Month ${++n}</h2>` +
      Array.from({length: 30}, (_, day) => `<i>${day + 1}</i>`).join('') + '<button onclick=month()>Next</button>';
    month()"""
    rendered = stage.show(script)
    assert (re.findall(r"Month (\d+)", rendered.html), rendered.cut) == (["1"], False)


def test_an_excuse_with_status_200_is_no_data(stage):
    stage.files |= {"/down": "<!DOCTYPE html><h1>Back soon", "/graph": '{"data": {"news": null}, "errors": [{}]}'}
    rendered = stage.show("fetch('/down').then(r => r.json()); get('/graph')")
    assert {miss.url.removeprefix(SITE) for miss in rendered.misses} == {"/down", "/graph"}
    assert not rendered.has_data
    stage.files["/fine"] = '{"error": null, "items": []}'
    assert stage.show("get('/down'); get('/fine')", path="/other").misses == []


def test_the_browser_itself_reaches_no_network(stage):
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        stream, datagram = (f"127.0.0.1:{listener.getsockname()[1]}" for listener in (tcp, udp))
        script = f"""new WebSocket('ws://{stream}/'); new WebTransport('https://{datagram}/').ready.catch(() => 0);
        const peer = new RTCPeerConnection({{iceServers: [
          {{urls: 'stun:{datagram}'}}, {{urls: 'turn:{stream}?transport=tcp', username: 'a', credential: 'b'}}]}});
        peer.createDataChannel('x'); peer.setLocalDescription();
        document.querySelector('iframe').contentWindow.open('http://{stream}/');
        setTimeout(() => add('tri' + 'ed'), 1000)"""
        page = f"{OPENING}<link rel=preconnect href=http://{stream}><iframe></iframe><script>{HELPERS}{script}</script>"
        # From loopback, so that it is not Chromium's own care for local networks that holds.
        rendered = stage.runner.run(stage.browser.render(Served(f"http://{stream}/", page.encode())))
        assert "tried" in rendered.html
        assert select.select([tcp, udp], [], [], 0)[0] == []


def test_a_page_that_eats_memory_fails_alone(stage):
    hog = "const all = []; setInterval(() => all.length < 30 && add(all.push(new Uint8Array(2 ** 25).fill(1))), 20)"
    with pytest.raises(FetchError, match="crashed its tab"):
        stage.show(hog + "; get('/slow')")
    assert "fine" in stage.show("add('fi' + 'ne')").html


def test_a_browser_that_does_not_start_is_named(tmp_path):
    from crawler.net.browser.chromium import CannotStart, Chromium

    program = tmp_path / "chromium"
    program.write_text("#!/bin/sh\necho 'libnss3.so: cannot open shared object file' >&2\nexit 127\n")
    program.chmod(0o755)
    browser = Chromium(Options(str(program), "Tester/1"), Resources(None))
    with asyncio.Runner() as runner:
        with pytest.raises(CannotStart, match=r"needs JavaScript.*libnss3"):
            runner.run(browser.render(Served(SITE, b"")))
        runner.run(browser.close())
