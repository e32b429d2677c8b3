import pytest

from crawler.formats.html.page import read_page

SITE = "https://a.test"


@pytest.mark.parametrize(
    ("html", "file"),
    [
        ("<a href='/viewer?file=/get.php?id=1'>Read</a>", "/get.php?id=1"),
        ("<iframe src='/pdfjs/web/v.html?file=%2Fget%3Fid%3D1%26v%3D2#page=2'></iframe>", "/get?id=1&v=2"),
        ("<iframe src='/lib/viewer.html?zoom=1&file=get.php?id=1'></iframe>", "/lib/get.php?id=1"),
        (f"<iframe src='https://docs.test/gview?embedded=true&url={SITE}/download/7'></iframe>", "/download/7"),
        ("<iframe src='/viewer.html#file=/download/7'></iframe>", "/download/7"),
        ("<iframe src='/ViewerJS/#../download/7'></iframe>", "/download/7"),
        ("<a href='/viewer?file=17'>Read</a>", None),
        ("<a href='/viewer?return=/news'>Read</a>", None),
        ("<a href='/view.php?file=/notes/week1'>Read</a>", None),
    ],
)
def test_a_viewer_gives_a_file_whose_address_has_no_extension(html, file):
    links = [url.removeprefix(SITE) for url in read_page(html, f"{SITE}/").links]
    assert [link for link in links if "view" not in link.lower() and "pdfjs" not in link] == [file] * bool(file)
