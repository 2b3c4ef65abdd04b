"""Remove the marks that collecting a corpus leaves, so that the model cannot learn the scraper.

Every rule runs on both labels. What users' own files also bring (line breaks, curly quotes, Markdown)
is removed by `normalise`, in training and in use alike.
"""

import re

from lusr_core.datasets.corpus import LabelledText
from lusr_core.text.citations import without_citations
from lusr_core.text.normalise import normalise
from lusr_core.text.sentences import split_sentences

_CHAT_OPENING = re.compile(
    r"^(?:(?:sure|okay|certainly|of course|absolutely)[,.!] )?"
    r"(?:here(?:'s| is| are)|below is|i(?:'ll| will| can't| cannot) (?:write|continue|help))\b[^:\n]{0,300}(?::|\n)\s*",
    re.IGNORECASE,
)
_BOILERPLATE = re.compile(
    r"let me know if|i hope this helps|as an ai\b|word count|would you like me to|happy cmving|"
    r"users of cmv|footnote from your moderators|health ?care ?magic|^edit ?:",
    re.IGNORECASE,
)
_FIELD_LABEL = re.compile(r"\b(?:Title|Abstract|Rating|Review|Question|Answer): ")
_PLACEHOLDER = re.compile(
    r"@[A-Z]+\d|(?i:generic_\w+)|\b[A-Z]+_(?:NAME|NUMBER|ADDRESS)|\?\?\?|[\ufffd\u00bf\\]|\[[^\]]{1,30}\]"
)
_COMPLETE = re.compile(r"[.!?\u2026][\"')\]]*$")
_LONGEST_HEADING = 20

_REPAIRS = [
    (re.compile(r"``|''|' '"), '"'),
    (re.compile(r"(?<=\w) n' ?t\b"), "n't"),
    (re.compile(r"(?<=\w)(?: ' ?|' )(s|t|m|d|re|ve|ll)\b"), r"'\1"),
    (re.compile(r"\*"), ""),
    (re.compile(r" {2,}"), " "),
    (re.compile(r'" ?([^"\n]*?) ?"'), r'"\1"'),
    (re.compile(r" ([,.;:!?)])"), r"\1"),
    (re.compile(r"\( "), "("),
    (re.compile(r"(?<=[a-z]{2})([.!?,])(?=[A-Z][a-z ])"), r"\1 "),
]


def clean(row: LabelledText) -> str:
    """The row's own complete sentences, normalised, without preambles, headings or tokenised punctuation."""
    return " ".join(clean_sentences(row))


def clean_sentences(row: LabelledText) -> list[str]:
    text = " ".join(line for line in repair(row.own_text).split("\n") if not _is_heading(line))
    sentences = [text[start:end] for start, end in split_sentences(text)]
    if sentences and (row.human_prefix_chars or sentences[0][0].islower()):
        sentences.pop(0)
    if sentences and not _COMPLETE.search(sentences[-1]):
        sentences.pop()
    return [sentence for sentence in sentences if not _BOILERPLATE.search(sentence)]


def repair(text: str) -> str:
    """The part of `clean` that suits informal text too, where a fragment or a lower-case start is the writer's own."""
    text = _CHAT_OPENING.sub("", without_citations(normalise(text.replace("\\n", "\n"))))
    text = _FIELD_LABEL.sub("", text)
    for pattern, replacement in _REPAIRS:
        text = pattern.sub(replacement, text)
    return text


def has_placeholder(text: str) -> bool:
    """Whether anonymising, a template or a wrong encoding left a token such as `@CAPS1` or `[Name]`."""
    return _PLACEHOLDER.search(text) is not None


def _is_heading(line: str) -> bool:
    return len(line.split()) <= _LONGEST_HEADING and not _COMPLETE.search(line)
