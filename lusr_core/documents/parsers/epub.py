"""An epub book: its chapters in reading order, as one document, without its cover and table of contents."""

import re

from ...errors import InputError
from ..decoding import decode
from ..reading import Reading
from .flow import Flow
from .html import add_page, parse_page
from .package import Package, beside

_FRONT_MATTER = re.compile(r"\b(?:cover|titlepage|toc|copyright-page)\b")
# To an HTML parser, XHTML's <title/> or <a/> never closes.
_SELF_CLOSED = re.compile(r"<((?!br|hr|img|link|meta)\w+)(\s[^<>]*)?/>")


def read(data: bytes) -> Reading:
    package = Package(data)
    index = package.tree("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    contents = package.tree(index)
    items = {item.get("id"): item for item in contents.iter("{*}item")}
    locked = {each.get("URI") for each in package.tree("META-INF/encryption.xml").iter("{*}CipherReference")}
    flow = Flow()
    for item in dict.fromkeys(items[entry.get("idref")] for entry in contents.iter("{*}itemref")):
        chapter = beside(index, item.get("href"))
        if chapter in locked:
            raise InputError("The book is locked against copying. Ask for an unlocked copy.")
        if "nav" in item.get("properties", "").split() or "html" not in item.get("media-type", "html"):
            continue
        root = parse_page(_SELF_CLOSED.sub(r"<\1\2></\1>", decode(package.content(chapter))).encode())
        if not any(_FRONT_MATTER.search(part.get("epub:type", "")) for part in root.xpath("body|body[count(*)=1]/*")):
            sheets = (beside(chapter, link.get("href", "")) for link in root.iterfind(".//link[@rel='stylesheet']"))
            add_page(flow, root, [decode(package.content(sheet)) for sheet in sheets])
    return flow.reading()
