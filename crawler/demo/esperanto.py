"""An invented Esperanto web: a site with three names, its unrelated neighbour, and sites that no keyword finds."""

from random import Random

from crawler.demo.replies import links, page, pdf
from crawler.demo.server import Reply, Routes, Web

PORTAL = ("esperanto-lando.test", "www.esperanto-lando.test", "esperanto-lando.example")
CLUB = "esperanto-klubo.test"  # has the portal's address and paths, and other texts
MAGAZINE = "verda-stelo.test"  # found only by its language
DIARY = "taglibro.test"  # the same, and spelled in the x-system
SHOP = "bookshop.test"  # in English, so it is left
NAMES = (*PORTAL, CLUB, MAGAZINE, DIARY, SHOP)

_PEOPLE = ("Junaj lernantoj", "Niaj najbaroj", "La instruistoj", "Multaj vojaĝantoj", "Ĉiuj gastoj", "La infanoj")
_DEEDS = ("ŝatas paroli pri", "ofte skribas pri", "volas scii pli pri", "ĵus legis libron pri", "kantas kune pri")
_TIMES = ("ĉiun ĵaŭdon", "dum la somera kongreso", "antaŭ la vespermanĝo", "post la leciono", "kiam ili havas tempon")
_TOPICS = (
    *("muziko", "ĝardenoj", "ŝako", "montoj", "fervojoj", "poezio", "kuirado", "steloj", "birdoj", "teatro"),
    *("bicikloj", "insuloj", "ĉevaloj", "vortaroj", "riveroj", "pontoj", "abeloj", "fabeloj", "dancado", "ŝipoj"),
    *("arbaroj", "horloĝoj", "vulkanoj", "ludoj"),
)
_X_SYSTEM = str.maketrans(
    {"ĉ": "cx", "ĝ": "gx", "ĥ": "hx", "ĵ": "jx", "ŝ": "sx", "ŭ": "ux", "Ĉ": "Cx", "Ĝ": "Gx", "Ŝ": "Sx"}
)


class EsperantoWeb:
    def __init__(self, web: Web) -> None:
        self.start_url = web.url(PORTAL[0])
        friends = links([*(web.url(name) for name in (*PORTAL[1:], CLUB, MAGAZINE, SHOP)), "/kongreso", "/statuto.pdf"])
        self.portal = web.add_site(*PORTAL, address="127.0.0.4", routes=_site("Esperanto-Lando", 24, friends))
        self.portal["/kongreso"] = _congress("Ĝenovo", 80)
        self.portal["/statuto.pdf"] = pdf("Statuto\nLa asocio celas disvastigi la lingvon kaj helpi ĉiujn lernantojn.")
        web.add_site(CLUB, address="127.0.0.4", routes=_site("Urba Klubo", 8, links({"/malnova": "Malnova paĝo"})))
        self.magazine = web.add_site(
            MAGAZINE, address="127.0.0.5", routes=_site("Verda Stelo", 14, links([web.url(DIARY)]))
        )
        web.add_site(DIARY, address="127.0.0.6", routes=_site("Taglibro", 6, x_system=True))
        shop = web.add_site(SHOP, address="127.0.0.7")
        shelves = links(f"/shelf/{topic}" for topic in ("history", "travel", "poetry", "science", "music", "law"))
        shop["*"] = lambda visit: page(
            "Bookshop",
            f"<p>We sell new and used books, and we send them to any country. You are looking at {visit.path}, where"
            f" you will find what our customers have liked best this year.</p>{shelves}",
        )

    def edit(self) -> None:
        """A week passes: a page changes under all three names, and another site loses one."""
        self.portal["/kongreso"] = _congress("Ĝenevo", 95)
        del self.magazine["/artikoloj/3"]


def _site(name: str, articles: int, extra: str = "", *, x_system: bool = False) -> Routes:
    def written(title: str, main: str) -> Reply:
        spelling = _X_SYSTEM if x_system else {}
        return page(title.translate(spelling), main.translate(spelling), language="eo", menu=links({"/": name}))

    topics = {f"/artikoloj/{n}": topic for n, topic in enumerate(Random(name).sample(_TOPICS, articles), 1)}
    index = links({path: f"Pri {topic}" for path, topic in topics.items()})
    return {
        "/": written(name, _paragraphs(name, "la internacia lingvo") + index + extra),
        **{path: written(f"Pri {topic}", _paragraphs(name, topic)) for path, topic in topics.items()},
    }


def _paragraphs(site: str, topic: str) -> str:
    random = Random(site + topic)

    def sentence() -> str:
        return f"{random.choice(_PEOPLE)} {random.choice(_DEEDS)} {topic} {random.choice(_TIMES)}."

    return "".join(f"<p>{sentence()} {sentence()} {sentence()}</p>" for _ in range(2))


def _congress(city: str, euros: int) -> Reply:
    return page(
        "Somera kongreso",
        f"<p>La venonta kongreso okazos en {city}, kaj ĉiuj estas bonvenaj. La kotizo estas {euros} eŭroj.</p>"
        "<p>La programo enhavas prelegojn, koncertojn kaj ekskursojn por komencantoj kaj por spertuloj.</p>",
        language="eo",
    )
