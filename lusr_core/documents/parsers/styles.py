"""What a paragraph's style name says of it, in Word, LibreOffice and RTF."""

import re

from ...text.blocks import BlockKind

_KINDS = {
    BlockKind.HEADING: re.compile(r"^(?:heading ?\d*|title|subtitle)$"),
    BlockKind.QUOTATION: re.compile(r"\b(?:block ?)?quot(?:e|ation)s?\d?$|^block text$|^epigraph$|^extract$"),
    BlockKind.CODE: re.compile(r"\b(?:source ?)?code(?: ?block)?$|preformatted|^verbatim$"),
    BlockKind.REFERENCE: re.compile(r"bibliography(?: ?\d)?$|^(?:works cited|references?|reference list)$"),
    BlockKind.TABLE: re.compile(r"^(?:toc|contents) ?\d$|^table of figures$"),
}


def kind_of_style(name: str) -> BlockKind | None:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_20_|_", " ", name).lower().strip()
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(words)), None)
