"""Pages as ordinary systems write them, each with places for a box that only one page has."""

from collections import defaultdict

from tests.e2e.harness import prose

SHARED = "The school has taught the engineers of the harbour town since its first year."
CROWD = "".join(f"<div class=grid-{number}></div>" for number in range(40))

_ARTICLE = "<meta property=og:type content=article>"
_WORDPRESS = "<link rel=stylesheet href=/wp-content/themes/plain/style.css>"
_MENU = "<ul><li><a href=/>Home</a><li><a href=/p1>Studies</a><li><a href=/p2>People</a></ul>"
_ABOUT = f"<h3>About us</h3><p>{SHARED}</p>"
_USEFUL = "<h3>Useful</h3><ul><li><a href=https://library.example/>Library</a><li><a href=/map>Campus map</a></ul>"
_CLASSIC = f"""<div id=page class=site><header id=masthead class=site-header><p class=site-title><a href=/>School</a>
    <nav>{_MENU}</nav></header>{{before}}<div id=content class=site-content><div id=primary><main id=main>
    <article class=hentry><header class=entry-header><h1>{{title}}</h1><div class=entry-meta>Posted on 3 May</div>
    </header><div class=entry-content>{{text}}</div>{{inside}}
    <footer class=entry-footer>Posted in <a href=/category/{{n}} rel="category tag">News {{n}}</a></footer></article>
    {{after}}<nav class=post-navigation><a href=/p0 rel=prev>Older {{n}}</a></nav></main></div>
    <aside id=secondary class=widget-area><section class=widget>{_ABOUT}</section>
    <section class=widget>{{side}}</section>
    <section class=widget>{_USEFUL}</section></aside></div><footer id=colophon>© School</footer></div>"""
_BLOCKS = f"""<div class=wp-site-blocks><header class=wp-block-template-part><nav>{_MENU}</nav></header>{{before}}
    <main class=wp-block-group><div class=wp-block-columns><div class=wp-block-column><h1>{{title}}</h1>
    <div class="entry-content wp-block-post-content">{{text}}</div>{{inside}}</div><div class=wp-block-column>
    <aside class=wp-block-template-part><div class=wp-block-group>{_ABOUT}</div>{{side}}</aside></div></div>{{after}}
    </main><footer class=wp-block-template-part>© School</footer></div>"""
_JOOMLA = f"""<link rel=stylesheet href=/media/template.css><body class="site com_content view-article">
    <header class="header container-header"><nav>{_MENU}</nav></header><div class=site-grid>
    <div class="grid-child container-top-a">{{before}}</div><div class="grid-child container-component"><main>
    <div class="com-content-article item-page"><div class=page-header><h1>{{title}}</h1></div>
    <dl class="article-info text-muted"><dd class=hits>Hits: 1{{n}}</dl>
    <div itemprop=articleBody class=com-content-article__body>{{text}}</div>{{inside}}</div></main>{{after}}</div>
    <div class="grid-child container-sidebar-right"><div class="sidebar-right card">{_ABOUT}</div>
    <div class="sidebar-right card"><div class=card-body><div class="mod-custom custom">{{side}}</div></div></div>
    <div class="sidebar-right card">{_USEFUL}</div></div></div><footer class="container-footer footer">©</footer>"""
_DRUPAL = f"""<link rel=stylesheet href=/files/css/css_{{n}}.css><div id=page-wrapper><header role=banner>
    <nav>{_MENU}</nav></header><div class="region region-highlighted">{{before}}</div><div class=layout-main>
    <main role=main><div class="region region-content"><div class=block-page-title-block><h1>{{title}}</h1></div>
    <article class=node><div class=node__content><div class="field field--name-body">{{text}}</div>
    <div class="field field--name-field-extra">{{inside}}</div></div></article>{{after}}</div></main>
    <aside class=layout-sidebar-first role=complementary><div class="region region-sidebar-first">
    <nav class=block-menu>{_MENU}</nav><div class=block>{_ABOUT}</div>
    <div class=block>{{side}}</div></div></aside></div>
    <footer class=site-footer>© School</footer></div>"""
_BY_HAND = f"""<div id=top><a href=/>School</a></div>{{before}}<div id=leftmenu>{_MENU}{{side}}</div>
    <div id=text><h1>{{title}}</h1>{{text}}{{inside}}</div>{{after}}<div id=right>{_ABOUT}{_USEFUL}</div>"""
_COLUMNS = f"""<nav class=navbar>{_MENU}</nav>{{before}}<div class=container><div class=row><div class=col-8><article>
    <h1>{{title}}</h1><div class=copy>{{text}}</div>{{inside}}</article></div>
    <div class=col-4>{_ABOUT}{{side}}{_USEFUL}</div></div>{{after}}</div><footer>© School</footer>"""
_FORUM = f"""<body class=section-viewtopic><div id=wrap><div class=navbar>{_MENU}</div>{{before}}
    <div id=page-body role=main><h2>{{title}}</h2>
    <div class=post><dl class=postprofile><dt><a href=/u/1>anna</a></dl><div class=content>{{text}}</div>
    </div><div class=post><dl class=postprofile><dt><a href=/u/2>ben</a></dl><div class=content>{{reply}}</div></div>
    {{inside}}</div>{{after}}<div class=sidebar><div>{_ABOUT}</div>{{side}}</div><div id=page-footer>©</div></div>"""

THEMES = {
    "wordpress post": f"{_WORDPRESS}<body class='single single-post'>{_CLASSIC}",
    "wordpress page": f"{_WORDPRESS}<body class=page>{_CLASSIC}",
    "block theme post": f"{_WORDPRESS}<body class='single single-post'>{_BLOCKS}",
    "joomla": _JOOMLA,
    "joomla article": _ARTICLE + _JOOMLA,
    "drupal": _DRUPAL,
    "drupal article": _ARTICLE + _DRUPAL,
    "by hand": _BY_HAND,
    "article by hand": _ARTICLE + _BY_HAND,
    "columns": _COLUMNS,
    "article in columns": _ARTICLE + _COLUMNS,
    "forum": _FORUM,
}
PLACES = ("before", "inside", "after", "side")


def themed(theme, number, crowded=False, **places):
    """The page of this number, with markup for any of PLACES."""
    text = "".join(prose((number, paragraph), 4) for paragraph in range(5))
    filling = defaultdict(str, n=number, title=f"Subject {number}", text=text, reply=prose(number)) | places
    return f"<title>Subject {number}</title>{THEMES[theme].format_map(filling)}{CROWD * crowded}"
