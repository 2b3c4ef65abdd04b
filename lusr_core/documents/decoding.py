"""Bytes to text, in whichever common encoding they are."""

import codecs
import re

from charset_normalizer import from_bytes

from ..errors import InputError

_BYTE_ORDER_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
]
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_HEAD = 8192
_BINARY = "This is binary data, not text."


def decode(data: bytes) -> str:
    text = data.decode(_encoding(data), errors="replace")
    if len(_CONTROL.findall(text[:_HEAD])) > 0.02 * len(text[:_HEAD]):
        raise InputError(_BINARY)
    return text


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # UTF-16 without a mark decodes as UTF-8 without an error; its zero bytes give it away.
    even, odd = data[0:_HEAD:2], data[1:_HEAD:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > len(high) / 2 and low.count(0) < len(low) / 10:
            return encoding
    # One damaged character must not turn a whole UTF-8 file into another encoding.
    valid = data.decode("utf-8", errors="ignore")
    bad_bytes = len(data) - len(valid.encode())
    if bad_bytes <= len(valid.encode()) - len(valid):
        return "utf-8"
    # Guessers often place English with a few curly quotes in a rarer code page.
    if bad_bytes < len(data) / 10:
        return "cp1252"
    if guess := from_bytes(data).best():
        return guess.encoding
    raise InputError(_BINARY)
