"""Markdown, as it is shown once rendered."""

import html as escaping

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from ...text.screening import reads_as_sentences
from ..reading import Reading
from . import html

_LONGEST_FRONT_MATTER = 30
# Line breaks are kept: many writers start a paragraph without a blank line, and normalising undoes wrapping.
_MARKDOWN = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
_MARKDOWN.use(footnote_plugin).use(front_matter_plugin)


def read(data: bytes) -> Reading:
    return html.read(as_html(data.decode()).encode())


def as_html(source: str) -> str:
    definitions: dict[str, dict[str, dict[str, str]]] = {}
    tokens = _MARKDOWN.parse(source, definitions)
    # A link's definition that nothing uses is Markdown's own way to write a comment.
    unshown = [link["title"] for link in definitions.get("references", {}).values() if link["href"] in ("#", "")]
    if tokens and tokens[0].type == "front_matter":
        matter = tokens[0].content
        if ":" not in matter.strip().partition("\n")[0]:  # two rules, with ordinary text between them
            return as_html("\n" + source)
        if len(matter.split()) > _LONGEST_FRONT_MATTER and reads_as_sentences(matter):
            unshown.append(matter)
    hidden = "".join(f"<p hidden>{escaping.escape(text)}</p>" for text in unshown)
    return f"<body>{hidden}{_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, definitions)}"
