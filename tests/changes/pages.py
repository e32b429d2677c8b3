from crawler.formats.fingerprints import html_content


def page(*lines, url="https://a.test/", links="", title="Exams"):
    return html_content(url, title, "\n\n".join(lines), "en", links)
