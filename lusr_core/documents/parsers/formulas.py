"""Word's equations and MathML on one line, so that a half is "1/2" and not "12"."""

import re
from typing import Any

from .package import attributes, local_name

_JOINS = {
    **dict.fromkeys(("f", "mfrac"), ("/",)),
    **dict.fromkeys(("sSup", "msup"), ("^",)),
    **dict.fromkeys(("sSub", "msub"), ("_",)),
    **dict.fromkeys(("sSubSup", "msubsup", "munderover"), ("_", "^")),
}
_TOKENS = ("t", "mi", "mn", "mo", "mtext")
_UNSHOWN = ("annotation", "annotation-xml", "del")


def linear(element: Any) -> str:
    name = local_name(element.tag)
    if name in _TOKENS:
        return str(element.text or "")
    if name in _UNSHOWN:
        return ""
    parts = [linear(child) for child in element if not local_name(child.tag).endswith("Pr")]
    if name in _JOINS:
        return "".join(sign + _grouped(part) for sign, part in zip(("", *_JOINS[name]), parts, strict=False))
    if name in ("rad", "msqrt"):
        return "\u221a" + _grouped(parts[-1] if name == "rad" and parts else "".join(parts))
    if name == "d":
        return _sign(element, "begChr", "(") + ",".join(parts) + _sign(element, "endChr", ")")
    if name == "nary":
        return _sign(element, "chr", "\u222b") + "".join(
            sign + _grouped(part) for sign, part in zip("_^ ", parts, strict=False) if part
        )
    return (" " if name in ("m", "mr", "eqArr", "func", "mtable", "mtr") else "").join(parts)


def _grouped(part: str) -> str:
    return part if re.fullmatch(r"[\w.]*|\(.*\)", part) else f"({part})"


def _sign(element: Any, name: str, default: str) -> str:
    return attributes(element.find(f"*/{{*}}{name}")).get("val", default)
