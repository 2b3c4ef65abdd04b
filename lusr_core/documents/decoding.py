"""Bytes to text, in whichever common encoding they are."""

import chardet

from ..errors import InputError

# What Windows, macOS and spreadsheets save. Given every code page, chardet places short English texts in rare ones.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5"),
)


def decode(data: bytes) -> str:
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise InputError("This is binary data, not text.")
    return data.decode(encoding, errors="replace")
