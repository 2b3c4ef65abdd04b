"""Rich Text. striprtf keeps hidden and deleted text and knows no styles, so only its tables are used."""

import codecs
import re
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

from striprtf.striprtf import charset_map, destinations, specialchars

from ...text.blocks import BlockKind
from ..reading import Reading
from .flow import Flow, reviewed
from .look import WHITE, Colour, Look, is_typewriter
from .styles import kind_of_style

_TOKEN = re.compile(
    r"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\(?P<symbol>[^'])|(?P<brace>[{}])"
    r"|(?P<text>(?:[^\\{}]+|\\'[0-9a-fA-F]{2})+)|\\'",
)
_ASIDES = {"footnote": BlockKind.NOTE, "annotation": BlockKind.COMMENT, "shptxt": None}
_READ_ALL_THE_SAME = frozenset({"field", "fldrslt", "shp", "shpinst", "shpgrp", *_ASIDES})
_SKIPPED = (frozenset(destinations) | {"listtext", "pntext"}) - _READ_ALL_THE_SAME
_BREAKS = ("par", "sect", "page", "\n", "\r")


def read(data: bytes) -> Reading:
    source = data.decode("latin-1")
    return reviewed(lambda flow: _RichText(source, flow).read(), _table(source, "author").strip())


@dataclass
class _Group:
    """What a group inherits from the one around it."""

    look: Look
    font: int = 0
    shading: Colour | None = None
    is_deleted: bool = False
    is_inserted: bool = False
    reviser: int = 0
    is_skipped: bool = False
    kind: BlockKind = BlockKind.PROSE
    indent: float = 0
    right_indent: float = 0
    hangs: bool = False
    in_table: bool = False
    is_drop_cap: bool = False
    stand_ins: int = 1
    """How many characters follow a Unicode one, for programs that cannot show it."""
    aside: ExitStack | None = None


class _RichText:
    def __init__(self, source: str, flow: Flow) -> None:
        self._source, self._flow = source, flow
        self._revisers = dict(enumerate(re.findall(r"\{([^{};]*);", _table(source, "revtbl"))))
        flow.commenters.update(re.findall(r"\\atnauthor ([^{}]*)", source))
        fonts = re.findall(r"\\f(\d+)((?:[^;{}]|\{[^{}]*\})*)", _table(source, "fonttbl"))
        self._fonts = {int(index): description for index, description in fonts}
        self._colours = [_colour(entry) for entry in _table(source, "colortbl").split(";")]
        styles = re.findall(r"\\c?s(\d+)\b((?:[^;{}]|\{[^{}]*\})*);", _table(source, "stylesheet"))
        self._kinds = {int(index): kind_of_style(re.sub(r"\\\S+|\{.*\}", "", entry)) for index, entry in styles}
        self._encoding = "mac-roman" if re.match(r"\{\\rtf1?\\mac\b", source) else "cp1252"
        page = re.search(r"\\background\b.{0,400}?\\sn fillColor\}\{\\sv (\d+)", source, re.DOTALL)
        self._page: Colour | None = None if page and int(page[1]) != 0xFFFFFF else WHITE
        self._groups = [_Group(Look(background=self._page))]
        self._to_skip = self._cell_start = self._row_start = 0
        self._row_is_filled = False

    def read(self) -> None:
        position, is_optional = 0, False
        while token := _TOKEN.search(self._source, position):
            position, group = token.end(), self._groups[-1]
            if token["brace"]:
                if not self._brace(token["brace"]):
                    break
            elif token["word"] == "bin":
                position += max(0, int(token["number"] or 0))
            elif group.is_skipped:
                continue
            elif token["word"] in _SKIPPED or (is_optional and token["word"] not in _READ_ALL_THE_SAME):
                group.is_skipped = True
            elif token["text"]:
                self._text(token["text"])
            elif token["word"] or token["symbol"]:
                self._control(token["word"] or token["symbol"], int(token["number"] or 1))
            is_optional = token["symbol"] == "*"
        while len(self._groups) > 1:
            self._brace("}")

    def _brace(self, brace: str) -> bool:
        """False at the document's end."""
        self._to_skip = 0
        if brace == "{":
            self._groups.append(replace(self._groups[-1], aside=None))
            return True
        if len(self._groups) == 2:
            self._end_paragraph()
        if aside := self._groups.pop().aside:
            aside.close()
        return len(self._groups) > 1

    def _text(self, source: str) -> None:
        raw = re.sub(r"\\'(..)", lambda found: chr(int(found[1], 16)), re.sub("[\r\n]", "", source))
        raw, self._to_skip = raw[self._to_skip :], max(0, self._to_skip - len(raw))
        charset = re.search(r"\\fcharset(\d+)", self._fonts.get(self._groups[-1].font, ""))
        encoding = self._encoding
        if charset and int(charset[1]) > 2:
            with suppress(LookupError):
                encoding = codecs.lookup(charset_map[int(charset[1])]).name
        self._add(raw.encode("latin-1").decode(encoding, errors="replace"))

    def _add(self, text: str) -> None:
        group = self._groups[-1]
        reviser = self._revisers.get(group.reviser, "")
        self._flow.inserted_by = reviser if group.is_inserted else None
        self._flow.deleted_by = reviser if group.is_deleted else None
        if group.look.background == self._page and (group.shading or (group.in_table and self._row_is_filled)):
            self._flow.add(text, replace(group.look, background=group.shading))
        else:
            self._flow.add(text, group.look)

    def _control(self, word: str, value: int) -> None:
        group, flow = self._groups[-1], self._flow
        if word in _BREAKS:
            if not group.is_deleted and not group.is_drop_cap:
                self._end_paragraph()
        elif word in ("cell", "nestcell"):
            self._end_paragraph()
            flow.end_cell(self._cell_start)
            self._cell_start = len(flow.paragraphs)
        elif word == "row":
            flow.end_row(self._row_start)
            self._cell_start = self._row_start = len(flow.paragraphs)
        elif word in _ASIDES and group.aside is None:
            group.aside = ExitStack()
            group.aside.enter_context(flow.aside(_ASIDES[word]))
            group.look = Look(background=WHITE if _ASIDES[word] else None)
        elif word == "u":
            self._add(chr(value % 0x10000))
            self._to_skip = group.stand_ins
        elif word in specialchars:
            self._add(specialchars[word])
        else:
            self._set_paragraph(group, word, value)
            self._set_characters(group, word, value)

    def _set_paragraph(self, group: _Group, word: str, value: int) -> None:
        match word:
            case "pard":
                group.kind, group.indent, group.right_indent, group.shading = BlockKind.PROSE, 0, 0, None
                group.hangs = group.in_table = group.is_drop_cap = False
            case "s":
                group.kind = self._kinds.get(value) or BlockKind.PROSE
            case "li":
                group.indent = value / 20
            case "ri":
                group.right_indent = value / 20
            case "fi" | "ls":
                group.hangs = value < 0 or word == "ls"
            case "intbl":
                group.in_table = True
            case "trowd":
                group.in_table, self._row_is_filled = True, False
            case "clcbpat":
                self._row_is_filled |= self._numbered_colour(value) not in (None, WHITE)
            case "cbpat":
                group.shading = self._numbered_colour(value)
            case "dropcapli":
                group.is_drop_cap = value > 0
            case "uc":
                group.stand_ins = max(0, value)
            case "ansicpg":
                with suppress(LookupError):
                    self._encoding = codecs.lookup(f"cp{value}").name

    def _set_characters(self, group: _Group, word: str, value: int) -> None:
        match word:
            case "plain":
                group.look, group.is_deleted, group.is_inserted = Look(background=self._page), False, False
            case "v":
                group.look = replace(group.look, is_removed=bool(value))
            case "deleted":
                group.is_deleted = bool(value)
            case "revised":
                group.is_inserted = bool(value)
            case "revauth" | "revauthdel":
                group.reviser = value
            case "charscalex":
                group.look = replace(group.look, width=value / 100 or 1)
            case "cf":
                group.look = replace(group.look, colour=self._numbered_colour(value))
            case "cb" | "highlight" | "chcbpat":
                group.look = replace(group.look, background=self._numbered_colour(value) or self._page)
            case "fs":
                group.look = replace(group.look, points=value / 2)
            case "f":
                group.font = value
                group.look = replace(group.look, is_typewriter=is_typewriter(self._fonts.get(value)))
            case "super" | "nosupersub" | "sub":
                group.look = replace(group.look, is_raised=word == "super" and bool(value))

    def _end_paragraph(self) -> None:
        group = self._groups[-1]
        self._flow.end_paragraph(group.kind, None if group.hangs else group.indent, group.right_indent)
        if not group.in_table and not any(each.aside for each in self._groups):
            self._cell_start = self._row_start = len(self._flow.paragraphs)

    def _numbered_colour(self, index: int) -> Colour | None:
        return self._colours[index] if 0 <= index < len(self._colours) else None


def _table(source: str, name: str) -> str:
    """The group of that name in the document's head."""
    if (start := source.find(f"\\{name}")) < 0:
        return ""
    depth = 1
    for brace in re.compile(r"[{}]").finditer(source, start):
        if not (depth := depth + (1 if brace[0] == "{" else -1)):
            return source[start + len(name) + 1 : brace.start()]
    return ""


def _colour(entry: str) -> Colour | None:
    found = re.search(r"\\red(\d+) ?\\green(\d+) ?\\blue(\d+)", entry)
    return (int(found[1]), int(found[2]), int(found[3])) if found else None
