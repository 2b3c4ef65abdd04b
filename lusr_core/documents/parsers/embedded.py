"""A document that a Word file holds whole, as web forms and converters leave them."""

from importlib import import_module

from ...text.blocks import Block, BlockKind
from ..decoding import decode
from ..formats import binary_format, text_format
from ..reading import Reading


def read_embedded(name: str, data: bytes) -> Reading:
    kind = binary_format(data) or text_format(decode(data), name)
    if kind in ("docx", "rtf", "html", "eml"):
        reading: Reading = import_module(f"{__package__}.{kind}").read(
            decode(data).encode() if kind == "html" else data
        )
        return reading
    if kind == "text" and data and not name.endswith(".xml"):
        return Reading([Block(BlockKind.PROSE, decode(data))])
    return Reading([], ["A document that is embedded in this one was not read. Open the file in Word and save it."])
