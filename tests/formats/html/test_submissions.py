import pytest

from crawler.formats.html.page import read_page

SITE = "https://example.org"
YEARS = "<select name=year><option>Choose<option value=2025>Last year<option value=2026>This year</select>"
TERMS = "<select name=term><option>fall<option>late spring</select>"
FILE = "<input type=hidden name=f value=a.pdf>"


def paths(html, encoding="utf-8"):
    return [url.removeprefix(SITE) for url in read_page(html, f"{SITE}/plans?old=1", encoding).links]


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        (f"<form action=/get?x=1>{YEARS}<button>Go</button></form>", ["/get?year=2025", "/get?year=2026"]),
        (
            f"<form>{TERMS}<input type=submit name=go value=OK></form>",
            ["/plans?term=fall&go=OK", "/plans?term=late+spring&go=OK"],
        ),
        ("<form action=get.php><input type=hidden name=id value=7><button>Download</button></form>", ["/get.php?id=7"]),
        (
            "<form action=/get><button name=as value=pdf>A</button><button name=as value=odt>B</button></form>",
            ["/get?as=pdf", "/get?as=odt"],
        ),
        (
            "<form action=/file><input type=radio name=n value=1><input type=radio name=n value=2></form>",
            ["/file?n=1", "/file?n=2"],
        ),
        ("<form action=/get><select name=f><option value=a.pdf>A</select></form>", ["/get?f=a.pdf"]),
        ("<form action=/papers/7><input type=submit value=Download></form>", ["/papers/7"]),
        (f"<form action=/p>{TERMS}<button>Προβολή »</button></form>", ["/p?term=fall", "/p?term=late+spring"]),
        ("<form action=/p><select name=n onchange=submit()><option>a<option>b</select></form>", ["/p?n=a", "/p?n=b"]),
        (
            f"<form action=/f>{FILE}<button name=a>Λήψη</button><button name=b>Διαγραφή</button></form>",
            ["/f?f=a.pdf&a="],
        ),
        (f"<form action=/f>{FILE}<button><i class='fa fa-download'></i></button></form>", ["/f?f=a.pdf"]),
        (f"<form action=/download.php>{FILE}<button>Opinto-opas</button></form>", ["/download.php?f=a.pdf"]),
        ("<form action=/d><input type=hidden name=n value=7><button>Plan herunterladen</button></form>", ["/d?n=7"]),
        (f"<form action=/f>{FILE}<input type=submit value=»></form>", ["/f?f=a.pdf"]),
        (f"<form action=/f>{YEARS}<button>Get the timetable</button></form>", ["/f?year=2025", "/f?year=2026"]),
        ("<form><button formaction=/a.docx>Open</button></form>", ["/a.docx"]),
        ("<form action=/go><select name=to><option value=/a.pdf>A<option value=/b>B</select></form>", ["/a.pdf", "/b"]),
        (
            "<select onchange=\"location.href='/files/'+this.value+'.pdf'\"><option value=''><option value=7></select>",
            ["/files/7.pdf"],
        ),
    ],
)
def test_what_a_form_asks_for_is_a_link(html, wanted):
    assert paths(html) == wanted


def test_two_boxes_give_each_combination_under_its_labels():
    found = read_page(f"<form action=/get>{YEARS}{TERMS}</form>", f"{SITE}/").links
    assert len(found) == 4 and found[f"{SITE}/get?year=2026&term=fall"] == "This year fall"


def test_a_value_is_sent_in_the_pages_encoding():
    assert paths("<form action=/file><input type=hidden name=n value=α&amp;></form>", "cp1253") == ["/file?n=%E1%26"]


@pytest.mark.parametrize(
    "html",
    [
        f"<form method=POST action=/download>{YEARS}</form>",
        f"<form action=/search><input name=q>{YEARS}</form>",
        f"<form action=/cart>{YEARS}</form>",
        f"<form action=/file onsubmit=\"return confirm('Sure?')\">{YEARS}</form>",
        f"<aside><form action=/>{YEARS}</form></aside>",
        f"<form>{YEARS}{TERMS}{TERMS.replace('term', 'colour')}</form>",
        "<form action=/file><input type=hidden name=id value=7><button>Delete</button></form>",
        "<form action=/do><input type=hidden name=id value=7><button>Poista</button></form>",
        "<form action=/profile><input type=hidden name=id value=7><button>Poista</button></form>",
        f"<form action=/eggrafi.php>{TERMS}<input type=submit value=Εγγραφή></form>",
        f"<form action=/psifos.php>{TERMS}<input type=submit value=Υποβολή></form>",
        f"<form>{YEARS}<button>Κράτηση</button></form>",
        f"<form>{TERMS}<input type=image src=kalathi.gif></form>",
        f"<form>{TERMS}<button type=button onclick=submit()>Do koszyka</button></form>",
        f"<form action=/files.php>{FILE}<button>Διαγραφή PDF</button></form>",
        f"<form action=/files.php>{FILE}<button><i class=trash></i></button></form>",
        f"<form action=/download.php>{FILE}<input type=hidden name=op value=3><button>Löschen</button></form>",
        f"<form action=/lista>{TERMS}<button>Εγγραφή για λήψη νέων</button></form>",
        f"<form>{TERMS}<input type=hidden name=sesskey value=Ab3><button>Go</button></form>",
        "<form><select name=lang onchange=submit()><option>el<option>en</select></form>",
        "<select onchange=\"location='vote.php?n='+this.value\"><option value=5></select>",
        "<form><select name=glossa><option>el<option>en-GB</select><button>OK</button></form>",
        f"<main></main><div><form>{YEARS}<button>Go</button></form></div>",
        f"<form action=/archive><input type=hidden name=from value=/plans>{YEARS}<button>Go</button></form>",
        f"<form action=/files.php>{FILE}<input type=submit value=✖></form>",
        f"<form action=/shop>{TERMS}<button>Get tickets</button></form>",
        "<form><select name=orderby><option>price<option>date</select></form>",
        "<select onchange=\"location='?sort='+this.value\"><option value=price></select>",
    ],
)
def test_forms_that_act_search_sort_or_filter_are_left_alone(html):
    assert paths(html) == []


def test_the_months_and_years_of_a_calendar_are_not_multiplied():
    boxes = (f"<select name=f{last}>{''.join(f'<option>{n}' for n in range(1, last))}</select>" for last in (13, 31))
    assert len(paths(f"<form>{''.join(boxes)}<button>Go</button></form>")) == 41


def test_a_form_gives_a_bounded_number_of_links():
    boxes = "".join(f"<select name=f{n}>{''.join(f'<option>{m}' for m in range(100))}</select>" for n in range(20))
    assert 400 < len(paths(f"<form action=/download>{boxes}</form>")) <= 500
