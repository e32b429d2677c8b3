"""From a page's body to its title, role and text."""

from itertools import islice, starmap
from typing import Literal, cast

from turbohtml import Element, Node, XPath

from crawler.core.steps import Steps
from crawler.formats.html import blogger, wordpress
from crawler.formats.html.annexes import add_annexes, add_bills_of_fare, add_warnings, find_warnings
from crawler.formats.html.archives import describes_picture, own_part
from crawler.formats.html.asides import add_columns, add_sidebars, add_subtitles, are_apart, find_subtitles
from crawler.formats.html.beside import Lines, add_boxes
from crawler.formats.html.chrome import POST_BODY, content_marks, remove_chrome, remove_inline_chrome
from crawler.formats.html.code import clean_code
from crawler.formats.html.content import content_scope, main_content, with_opening
from crawler.formats.html.embeds import link_embedded, mark_frames
from crawler.formats.html.forms import remove_forms
from crawler.formats.html.formulas import write_drawn_formulas
from crawler.formats.html.genres import genre_of, is_discussion
from crawler.formats.html.inventory import Inventory
from crawler.formats.html.leads import LeadFinder
from crawler.formats.html.leftovers import Leftover, Wanted, around, find_dialogs, gathered
from crawler.formats.html.links import LinkResolver
from crawler.formats.html.margin_record import Doubt, Leads
from crawler.formats.html.margins import find_margins, repeats_title
from crawler.formats.html.markdown import NO_SEAMS, Written, write_markdown
from crawler.formats.html.measures import is_longer
from crawler.formats.html.metadata import Genre, Metadata
from crawler.formats.html.notices import LONGEST_NOTICE, only_asks_to_sign_in, says_not_found
from crawler.formats.html.pictures import describe_pictures
from crawler.formats.html.scoring.evidence import Evidence
from crawler.formats.html.spares import Spares, has_only_links
from crawler.formats.html.tables import flatten_layout_tables
from crawler.formats.html.unlikely_lines import second_copies
from crawler.formats.html.visibility import remove_invisible
from crawler.formats.html.wayfinding import Wayfinding
from crawler.formats.html.widgets import build_tables, set_apart
from crawler.text.characters import one_line
from crawler.text.titles import MAX_TITLE, gist, own_title

PageType = Literal["document", "listing", "archive", "locked", "missing"]
_Doubts = list[tuple[list[Node], Doubt]]

_DIV_CLASSES = XPath("descendant::div/@class")
_EMPTY_BOX = ":is(div, section, article):not(:has(*))"
_WHOLE_ARTICLE = 2500  # characters; the rules have not missed so long a one, and its chrome needs no second look
_CROWDED = 30  # differently named <div>s; the rules are sure of a plainer page, and much quicker than the model


class BodyReader:
    """It takes the tree apart. `selected` is what the user's own selector found."""

    def __init__(self, body: Element, selected: list[Element], metadata: Metadata, resolver: LinkResolver) -> None:
        self._body, self._metadata, self._resolver = body, metadata, resolver
        self._body_classes, self.role = _declared_role(body, metadata, resolver.url)
        self._is_post = wordpress.is_post(self._body_classes)
        self._passwords: list[Element] = []
        self._sidebars: list[Element] = []
        self._trailing: list[Node] = []  # what the model dropped after the text
        self._dropped: list[Node] = []  # and elsewhere
        self._is_cut = False  # to an archive's description
        self._chosen = _gather(selected, body)

        found = self._found = Inventory(body)
        self._tags = found.tags
        self._is_app = bool(metadata.linked_data) and _is_app(found)
        self._genre = genre_of(found, metadata, self._is_post, resolver.url)
        self._is_dated = self._genre.is_article or metadata.published is not None or "time" in found.tags
        self._dialogs = find_dialogs(found)
        build_tables(found)
        if "iframe" in found.tags:
            mark_frames(body)
        remove_invisible(found)
        if not self._is_post and is_discussion(found, is_authored=self._is_post is False or self._genre.is_article):
            self._genre = Genre(is_article=False, is_post=False, is_forum=True)
        clean_code(found)
        write_drawn_formulas(found)
        self._headings = _headings(body, "h1" in found.tags)
        site_name = metadata.values.get("og:site_name", "")[:MAX_TITLE]
        self.title = own_title(
            one_line(metadata.title, MAX_TITLE), list(self._headings), site_name, metadata.on_wordpress
        )
        if describes_picture(resolver.url, self._headings, body):
            self.role = "listing"
        self._headline = _headline(self._headings, self.title) if metadata.title else None
        self._marks = content_marks(found)
        self._cells = flatten_layout_tables(body, bool(self._marks or self._chosen)) if "table" in found.tags else []
        if not self._chosen:
            remove_inline_chrome(body, found.names, self._genre.is_article)
        self.is_crowded = len(found.classes) >= _CROWDED and len(set(cast("list[str]", _DIV_CLASSES(body)))) >= _CROWDED
        self._spares = Spares(are_wanted=self.is_crowded)
        self.leads: list[Leads] = []

    def read(self) -> Steps[Written]:
        """Also settles `role`."""
        if self._chosen:
            self.role = "missing" if self.role == "missing" else "document"
            describe_pictures(self._chosen, all_of_them=True)
            link_embedded(self._chosen, self._tags)
            return write_markdown(self._chosen, self._resolver)
        warnings = find_warnings(self._found)
        has_asides = self.role == "document" and not (self._genre.is_article or self._genre.is_forum)
        subtitles = find_subtitles(self._headline) if has_asides and self._marks else []
        root, doubted, unlikely = self._content()
        doubted += self._add_only_text(root) if self._sidebars else []
        self._add_declared_text(root)
        yield
        doubts = self._margins(root)
        doubts += self._add_asides(root, subtitles) if has_asides else []
        doubts += _each(add_warnings(root, warnings), Doubt.AROUND)
        doubts += _each([each for each in doubted if root in each.ancestors], Doubt.NAMED)
        if self.role == "document":
            self._add_beside(root, doubts, self._leftovers(root))
        set_apart(root, self._found)
        yield
        return self._write(root, doubts, unlikely)

    def _write(self, root: Element, doubts: _Doubts, unlikely: list[Node]) -> Written:
        written = write_markdown(root, self._resolver, doubts, self._genre.is_article, unlikely)
        if self.role == "document":
            own = (text for text, doubt in written.blocks if doubt not in (Doubt.BESIDE, Doubt.LOOSE))
            self.role = self._role_by_text("\n\n".join(own))
        return written._replace(unlikely=second_copies(written.text)) if self._genre.is_forum else written

    def _margins(self, root: Element) -> _Doubts:
        margins = find_margins(root, self._headline)
        if margins and repeats_title(margins[0], self._metadata.title, root):
            for node in margins.pop(0):
                node.extract()
        return [(run, Doubt.AROUND) for run in margins]

    def _add_asides(self, root: Element, subtitles: list[Element]) -> _Doubts:
        if not (self._marks or self._sidebars) or not self._is_document(root):
            return []
        asides = add_subtitles(root, subtitles) + add_columns(root) + add_sidebars(root, self._sidebars)
        return _each(asides, Doubt.AROUND)

    def _add_only_text(self, root: Element) -> list[Element]:
        """A page may be laid out in nothing but sidebars. Not one that has a place for a script to fill."""
        if self.role != "document" or self._marks or any(root.stripped_strings) or self._awaits_script():
            return []
        sidebars = [each for each in self._sidebars if are_apart(root, each) and not has_only_links(each)]
        self._sidebars = []
        root.extend(sidebars)
        return sidebars

    def _awaits_script(self) -> bool:
        """It has a script, and an empty box that the rules have not emptied themselves."""
        if "script" not in self._tags and not self._found.page.find("script"):
            return False
        return not set(self._spares.removed.values()).issuperset(self._body.select(_EMPTY_BOX))

    def _add_declared_text(self, root: Element) -> None:
        if not self._metadata.linked_data or self.role != "document" or is_longer(root, LONGEST_NOTICE):
            return
        from crawler.formats.html.declared import add_declared_text  # few pages need it

        if self._role_by_text(" ".join(root.text.split())) == "document":
            add_declared_text(root, self._metadata.linked_data, self._is_app)

    def _leftovers(self, root: Element) -> list[Leftover]:
        found = []
        if self._trailing or self._dropped:
            trailing = set(self._trailing)
            others = [node for node in self._dropped if node not in trailing]
            wanted = Wanted.SENTENCES if self._genre.is_forum else Wanted.FIGURES  # around posts stand their buttons
            found = [gathered(self._trailing, root, Wanted.TEASERS), gathered(others, root, wanted)]
        found += () if self._is_cut else around(root)
        found += map(Leftover, self._cells)
        found += starmap(Leftover, self._spares.removed.items())
        found += [Leftover(each, None, Wanted.LINES) for each in self._spares.edges]
        return found + [gathered(list(each), root, Wanted.FIGURES) for each in self._dialogs if are_apart(root, each)]

    def _add_beside(self, root: Element, doubts: _Doubts, leftovers: list[Leftover]) -> None:
        """Also notes a post's boxes of links, there and after its text. Those of an undated page are its own."""
        if not (leftovers or self._is_dated) or root.closest(NO_SEAMS) or not self._is_document(root):
            return
        finder = LeadFinder(ways := Wayfinding(self._resolver, self._metadata), self._headline)
        doubts += finder.after_text(root, doubts) if self._is_dated else []
        if self._genre.is_forum:  # it counts its members, replies and views everywhere
            leftovers = [each._replace(wanted=min(each.wanted, Wanted.WORDS)) for each in leftovers]
        is_plain = not (self.is_crowded or self._genre.is_forum)
        titles = self._metadata.title, self.title
        lines = Lines.NONE if self._genre.is_forum else Lines.USUAL if self._is_dated else Lines.WITH_DAYS
        for box, is_inside, may_be_stamp in add_boxes(root, leftovers, titles, ways, lines):
            doubt = Doubt.NAMED if is_inside and is_plain else Doubt.BESIDE
            doubts += _each([box], doubt) + _each([box] * may_be_stamp, Doubt.LOOSE)
            doubts += finder.within(box, doubt) if self._is_dated else []
        self.leads = finder.found

    def _content(self) -> tuple[Element, list[Element], list[Node]]:
        """Also the blocks in it that are named like chrome, and those that the model doubts."""
        evidence = self.evidence()
        root, doubted, unlikely = evidence.root, evidence.doubted, list[Node]()
        if self._needs_model(root):
            from crawler.formats.html.scoring.choice import revise_content  # a crawl of a manual never needs it

            root, unlikely, recalled, self._trailing, self._dropped = revise_content(evidence)
            doubted += recalled
        elif not self._is_cut:
            root = with_opening(root, self._headline)
        add_annexes(root, self._headline)
        if not (self._marks or self._genre.is_article):
            add_bills_of_fare(root, self._found)
        if "img" in self._tags:
            describe_pictures(root, all_of_them=not self.is_crowded)
        link_embedded(root, self._tags)
        return root, doubted, unlikely

    def _needs_model(self, root: Element) -> bool:
        return self.is_crowded and self.role == "document" and not self._is_cut and not root.closest(POST_BODY)

    def _is_document(self, root: Element) -> bool:
        """What stands beside it must not make one of an error page, or of an empty one that a script fills."""
        if is_longer(root, LONGEST_NOTICE):
            return True
        text = " ".join(root.text.split())
        return bool(text) and self._role_by_text(text) == "document"

    def evidence(self) -> Evidence:
        """Removes the chrome, and tells what the rules make of the rest."""
        root, doubted = self._by_rules(self._spares)
        is_found = self._genre.is_article and not self._genre.is_forum and is_longer(root, _WHOLE_ARTICLE)
        again = self._spares.restore() if self._needs_model(root) and not is_found else []
        return Evidence(self._body, self._metadata, self._genre, self.title, self._headline, root, doubted, again)

    def _by_rules(self, spares: Spares) -> tuple[Element, list[Element]]:
        """The content, and the blocks in it that are named like chrome."""
        doubted, self._sidebars = remove_chrome(self._found, self._marks, self._headline, self._genre, spares)
        scope = content_scope(self._body, self._marks)
        if self.role in ("listing", "archive") and (own := own_part(scope, self._body_classes)):
            self.role, self._is_cut = "document", own != scope
            if self._is_cut:
                return own, doubted
        passwords = self._found.select("input[type=password i]", "input")
        self._passwords = [each for each in passwords if scope in each.ancestors]
        if "form" in self._tags:
            remove_forms(scope, self._headline, spares)
        return main_content(scope, self._marks, self._headline, self._genre, spares), doubted

    def _role_by_text(self, text: str) -> PageType:
        protected = self._is_post is not None and any(each.closest(wordpress.PASSWORD_FORM) for each in self._passwords)
        if protected or (self._passwords and only_asks_to_sign_in(self.title, text)):
            return "locked"
        if not self._is_post and says_not_found([self.title, *list(self._headings)[:2]], text):
            return "missing"
        return "document"


def _declared_role(body: Element, metadata: Metadata, url: str) -> tuple[list[str], PageType]:
    """With the classes that WordPress gives its body."""
    names = body.attr("class") or ""
    if metadata.on_wordpress or wordpress.has_post_number(names):
        classes = names.split()
    elif not (classes := blogger.wordpress_classes(body, metadata, url)):
        return [], "document"
    return classes, wordpress.role_of(classes, url)


def _is_app(found: Inventory) -> bool:
    """Scripts write even its links."""
    return not found.body.find("a") and found.page.select_one("script[src]") is not None


def _each(elements: list[Element], doubt: Doubt) -> _Doubts:
    return [([element], doubt) for element in elements]


def _gather(selected: list[Element], body: Element) -> Element | None:
    """Puts what the user selected into one element, out of reach of whatever hides its surroundings."""
    if not selected or selected[0].tag in ("html", "body"):
        return body if selected else None
    body.append(whole := Element("div"))
    for part in selected:
        for name in ("hidden", "style", "class"):
            part.attrs.pop(name, None)
        if part.tag in ("noscript", "dialog", "button", "textarea", "td", "th", "tr", "li"):
            part.tag = "div"
        whole.append(Element("div", None, [part]))
    return whole


def _headings(body: Element, has_h1: bool) -> dict[str, Element]:
    """The first few of the highest headings, by their text. Of two alike, the later is nearer to the content."""
    highest = body.find_all("h1", limit=4) if has_h1 else []
    if len(highest) > 1:  # one of them may be the site's name
        highest = [heading for heading in highest if not heading.closest("aside, nav")] or highest
    found = [*highest, *islice(body.iter_elements(("h2", "h3")), 3)]
    return {line: heading for heading in found if (line := one_line(heading.text, MAX_TITLE).rstrip("¶ "))}


def _headline(headings: dict[str, Element], title: str) -> Element | None:
    if title in headings:
        return headings[title]
    wanted = gist(title)
    return next((heading for line, heading in headings.items() if gist(line) == wanted), None)
