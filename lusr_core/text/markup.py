"""Markdown and list markers, told by the words around them: wrapping can put any word first on a line."""

import re

ITEM, HEADING = "\x01", "\x02"
"""What a marker is replaced by, until the paragraphs are known."""

MARKER = r"(?:#{1,6}|>+|[-*+\u2022\u25e6\u25aa]|\d{1,2}[.)])"

_MARKERS = re.compile(rf"(?<!\S){MARKER}(?=\s)")
_RULE = re.compile(r"(?<!\S)(?:[-*_=~]{3,}|#{7,}|[-*_](?:\s[-*_]){2,})(?!\S)")
_LINK = re.compile(r"!?\[([^\[\]]{0,300})\]\((?:https?:|/|#)(?:[^()\s]|(?<=-)\n){0,2000}\)")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*_])([^*_]{1,500}?)(?<=\S)\1(?![\w*])")

_SENTENCE_END = re.compile(r"[.!?\u2026][\"')\]]*\s")
_AFTER_SENTENCE = re.compile(r"([.!?:\u2026])[\"')\]]*\s+\Z")
_AFTER_ABBREVIATION = re.compile(
    r"\b(?:[a-z]|pp|figs?|nos?|vols?|ch|chap|eqs?|al|sec|art|para|vs|approx|jan|feb|aug|sept?|oct|nov|dec)\.\s+\Z",
    re.IGNORECASE,
)
_LOOK_BACK = 16
_LONGEST_ITEM = 2000
_LONGEST_LIST = 20


def strip_markup(block: str) -> str:
    """Of the lines between two blank ones. The words that remain do not depend on where those lines break."""
    block = _LINK.sub(r"\1", _RULE.sub("", block))
    block = _EMPHASIS.sub(r"\2", block).replace("**", "")
    pieces, done, last = [], 0, ""
    for found in _MARKERS.finditer(block):
        if _is_marker(found[0], block[max(done, found.start() - _LONGEST_ITEM) : found.start()], last):
            pieces += [block[done : found.start()], HEADING if found[0][0] == "#" else ITEM]
            done, last = found.end(), found[0]
    return "".join([*pieces, block[done:]])


def _is_marker(token: str, before: str, last: str) -> bool:
    """`before` is the text since the `last` marker, or as much of it as an item could hold."""
    is_number = token[0].isdigit()
    if not before.strip():
        return not (is_number and last == "-")
    if token[0] in "\u2022\u25e6\u25aa" or token.startswith("##") or token[0] == last[:1] == ">":
        return True
    counts_on = is_number and int(token[:-1]) == (int(last[:-1]) + 1 if last[:1].isdigit() else 1)
    if is_number and _AFTER_ABBREVIATION.search(before[-_LOOK_BACK:]):
        return False
    if stop := _AFTER_SENTENCE.search(before[-_LOOK_BACK:]):
        return not is_number or counts_on or (stop[1] != ":" and int(token[:-1]) <= _LONGEST_LIST)
    item_is_open = bool(last) and not _SENTENCE_END.search(before)
    return item_is_open and (counts_on if is_number else token in ("-", "*", last))
