"""Writes small Word files."""

from html import escape
from io import BytesIO
from zipfile import ZipFile, ZipInfo

WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_SCHEMAS = "http://schemas.openxmlformats.org"
_CONTENT_TYPES = (
    f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Override PartName="/word/document.xml" ContentType="{WORD_TYPE}.main+xml"/></Types>'
)
_RELATIONS = (
    f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="main" Target="word/document.xml"'
    f' Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument"/></Relationships>'
)


def word_bytes(heading: str, *paragraphs: str) -> bytes:
    looks = ['<w:pPr><w:outlineLvl w:val="0"/></w:pPr>', *[""] * len(paragraphs)]
    texts = map(escape, (heading, *paragraphs))
    body = "".join(f"<w:p>{look}<w:r><w:t>{text}</w:t></w:r></w:p>" for look, text in zip(looks, texts, strict=True))
    document = f'<w:document xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>'
    parts = {"[Content_Types].xml": _CONTENT_TYPES, "_rels/.rels": _RELATIONS, "word/document.xml": document}
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(ZipInfo(name), content)  # with a fixed date, so that the same text gives the same bytes
    return packed.getvalue()
