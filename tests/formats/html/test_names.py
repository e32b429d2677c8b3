"""Each name that the rules know, as a theme or a plugin writes it."""

import pytest

from crawler.formats.html.page import read_page
from tests.formats.html.test_frame import alone

PROSE = "Students of the first year may enrol in the winter courses at the office until the end of next week."
PARAGRAPHS = f"<p>{PROSE}</p>" * 4
ARTICLE = "<meta property=og:type content=article>"

NEVER_CONTENT = """comment-form commentform respond yarpp-related sharedaddy related-posts latestPosts recent-posts
    popular-posts similar-posts elementor-posts wp-block-query widget_archive wp-block-archives wp-block-categories
    widget_tag_cloud widget_calendar wp-block-rss widget_recent_entries widget_meta post-navigation posts-nav
    paging-navigation nav-links nav-previous nav-next nav-below nav-above prev-post previous-post next-post cookie-bar
    cmplz-cookiebanner cookie-notice cookies-consent cookie-popup cookie-law-info CybotCookiebotDialog onetrust-pc
    cky-consent-container site-footer page-footer colophon"""
BESIDE_ANY_TEXT = """comments commentlist comments-area commentsarea entry-meta post-meta entry-tags post-tags
    wp-block-post-terms post-date post-author post-views hit-counter hits
    nav topnav navbar main-navigation navheader navfooter navlinks menu submenu breadcrumb breadcrumbs pagination pager
    page-links prev previous next toolbar dw__toc
    sr-only screen-reader-text skip-link skip-links skip-to-content skip-nav
    subfooter copyright masthead site-header main-header top-bar locationbar header banner share sharebar sharethis
    sharebox sharebuttons sharetools sd-sharing addtoany_list social-links social-icons social-buttons social-bar ad
    ads advertisement related-news latest-articles recent-stories popular-news
    sidebar sphinxsidebarwrapper side-bar aside widget-area right-rail"""
BESIDE_ARTICLES = """related recommended recirculation trending popular ticker social newsletter subscribe subscription
    signup promo sponsored consent gdpr byline bio author-box authorinfo article-meta article-tags tags image-copyright
    disclaimer wp-caption photo-credit credits story-prev story-previous story-next modal popup overlay noprint
    d-print-none hidden-print breaking-news"""
WAYS_OUT = ("breadcrumb", "breadcrumbs", "pagination", "pager")
DESCRIPTIONS = """has-sidebar no-sidebar with-menu without-sidebar is-menu not-nav text-and-sidebar tag-ads
    category-menu format-aside type-menu status-share comments-open comments-closed comments-disabled"""
WITHIN_LINES = """sr-only screen-reader-text visually-hidden skip-link comments-link post-views mw-jump-link
    mw-editsection mw-redirectedfrom viewcode-back"""
WITHIN_LINES_OF_ARTICLES = "byline timestamp cat-links tags-links tooltip-text"


def text_of(html: str) -> str:
    return alone(read_page(html, "https://example.org/page"))


def beside_text(name: str, head: str = "") -> str:
    return text_of(f"{head}<div class=text>{PARAGRAPHS}</div><div class=text><div class={name}>Named {PROSE * 2}</div>")


@pytest.mark.parametrize("name", NEVER_CONTENT.split())
def test_a_widget_goes_even_from_a_posts_body(name):
    assert "Named" not in text_of(f"<div class=entry-content>{PARAGRAPHS}<div class={name}>Named</div>{PARAGRAPHS}")


@pytest.mark.parametrize("name", BESIDE_ANY_TEXT.split())
def test_chrome_goes_beside_the_text_and_stays_within_it(name):
    assert "Named" not in beside_text(name)
    within = text_of(f"<main>{PARAGRAPHS}<div class={name}>Named</div>{PARAGRAPHS}")
    assert ("Named" in within) is (name not in WAYS_OUT)


@pytest.mark.parametrize("name", BESIDE_ARTICLES.split())
def test_a_trimming_goes_from_articles_only(name):
    assert "Named" not in beside_text(name, ARTICLE)
    assert "Named" in beside_text(name)


@pytest.mark.parametrize("name", DESCRIPTIONS.split())
def test_a_name_that_only_describes_means_nothing(name):
    assert "Named" in beside_text(name, ARTICLE)


@pytest.mark.parametrize("name", WITHIN_LINES.split())
def test_chrome_within_a_line(name):
    assert text_of(f"<p>Open <span class={name}>Named</span> daily") == "Open daily"


@pytest.mark.parametrize("name", WITHIN_LINES_OF_ARTICLES.split())
def test_a_trimming_within_a_line(name):
    line = f"<p>Open <span class={name}>Named</span> daily"
    assert (text_of(ARTICLE + line), text_of(line)) == ("Open daily", "Open Named daily")


@pytest.mark.parametrize(
    "body",
    [
        *("class=entry-content", "class=wp-block-post-content", "class=elementor-widget-theme-post-content"),
        *("class=article-body", "class=post_text", "class=storyContent", "class=entry__body", "itemprop=articleBody"),
    ],
)
def test_an_article_ends_with_its_named_body(body):
    assert "Other" not in text_of(f"{ARTICLE}<div><div {body}>{PARAGRAPHS}</div><div>Other {PROSE * 3}</div></div>")


@pytest.mark.parametrize("name", ["lead", "article-standfirst", "post-excerpt", "entry-subtitle"])
def test_a_named_lead_opens_the_text(name):
    lead = "The winter exams move to the ninth of February"
    html = f"<title>Exams</title><h1>Exams</h1><div class={name}>{lead}</div><div class=entry-content>{PARAGRAPHS}"
    assert text_of(html).startswith(lead)


@pytest.mark.parametrize(
    "forum",
    [
        *(f"<body class={name}>" for name in ("forum", "section-viewtopic", "thread_view", "question-page", "bbpress")),
        *(f"<link rel=canonical href=/{path}>" for path in ("forums/1", "forumo/1", "threads/1", "showthread.php")),
        "<meta property=og:url content=https://example.org/r/ee/comments/1a/>",
        '<script type=application/ld+json>{"@type": "DiscussionForumPosting"}</script>',
        "<body><div itemtype=https://schema.org/QAPage></div>",
    ],
)
def test_comments_are_the_text_of_a_forum(forum):
    assert "Named" in beside_text("comment", forum)


@pytest.mark.parametrize(
    "name", ["tab-pane", "accordion", "collapse", "toggle", "spoiler", "panel", "answer", "abstract", "faq", "readmore"]
)
def test_a_closed_fold_is_read(name):
    assert (
        text_of(f"<p>Open</p><div class={name} hidden>Named</div><div class=box hidden>Never</div>") == "Open\n\nNamed"
    )


@pytest.mark.parametrize("name", ["accordion", "collapsible", "faq-toggle", "question"])
def test_a_named_button_labels_what_follows(name):
    assert text_of(f"<button class={name}>When</button><div hidden>Daily</div>") == "When\n\nDaily"


@pytest.mark.parametrize("name", ["tabbed-labels", "et_pb_tabs_controls", "ui-tabs-nav", "nav-tabs", "tabs"])
def test_a_named_row_of_tabs_labels_its_panels(name):
    html = f"<ul class={name}><li>Winter<li>Spring</ul><div><div>Circuits</div><div>Signals</div></div>"
    assert text_of(html) == "Winter\n\nCircuits\n\nSpring\n\nSignals"


@pytest.mark.parametrize("name", ["lineno", "linenos", "line-number", "linenum", "gutter", "ln", "lnt", "lnr"])
def test_a_named_line_number_is_no_code(name):
    assert text_of(f"<pre><span class={name}>7</span>x = 1</pre>") == "```\nx = 1\n```"


@pytest.mark.parametrize("name", ["blob-code", "hljs-ln-code"])
def test_rows_of_code_are_joined(name):
    assert text_of(f"<table><tr><td>1<td class={name}>a<tr><td>2<td class={name}>b</table>") == "```\na\nb\n```"


@pytest.mark.parametrize(
    "name",
    """elementor-hidden-desktop hide-on-desktop hidden-lg vc_hidden-lg md:hidden d-lg-none visible-xs-block
    visible-phone mobile-only only-mobile show-for-small-only""".split(),  # noqa: SIM905
)
def test_what_small_screens_show_stays_unless_it_is_a_copy(name):
    assert text_of(f"<p>Open daily</p><p class={name}>Open daily</p><p class={name}>Call us") == "Open daily\n\nCall us"


@pytest.mark.parametrize(
    ("names", "is_shown"),
    [
        ("hidden", False),
        ("d-none", False),
        ("hidden-lg hidden-md hidden-sm hidden-xs", False),
        ("hide-desktop hide-tablet hide-phone", False),
        ("no-desktop no-tablet no-mobile", False),
        ("hidden md:block", True),
        ("d-none d-md-flex", True),
    ],
)
def test_what_no_screen_shows_goes(names, is_shown):
    assert ("Named" in text_of(f"<p>Open</p><p class='{names}'>Named")) is is_shown


@pytest.mark.parametrize(
    ("icon", "sign"),
    [
        *((f"<i class=fa-{name}></i>", "✓") for name in ("check", "checkmark", "tick", "done", "yes")),
        *((f"<i class=fa-{name}></i>", "✗") for name in ("times", "xmark", "x", "cross", "close")),
        ("<span class=material-icons>done</span>", "✓"),
        ("<span class=material-symbols-outlined>close</span>", "✗"),
    ],
)
def test_an_icon_is_the_value_of_its_cell(icon, sign):
    assert f"| Wi-Fi | {sign} |" in text_of(f"<table><tr><th>Service<th>Free<tr><td>Wi-Fi<td>{icon}</table>")


@pytest.mark.parametrize(
    "formula",
    [
        *(f"<img class={name} alt=x>" for name in ("math", "latex", "tex")),
        *(
            f"<span class={name}><math><mi>x</mi></math>drawn</span>"
            for name in ("katex", "MathJax", "mwe-math-element")
        ),
    ],
)
def test_a_formula_is_written_once(formula):
    assert text_of(f"<p>Let {formula} grow") == "Let $x$ grow"


def test_a_table_of_contents_goes_from_within_the_text():
    contents = "<div id=dw__toc><h3>Named</h3><a href=#a>Enrolment</a> <a href=#b>Fees</a></div>"
    assert "Named" not in text_of(f"<main><p></p>{contents}{PARAGRAPHS}")
