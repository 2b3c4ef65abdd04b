"""LaTeX, as the words of the typeset document: no preamble, comments, labels or citation keys."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pylatexenc import latexwalker, macrospec
from pylatexenc.latex2text import LatexNodes2Text

from ...text.blocks import BlockKind
from ...text.warnings import counted
from ..reading import Reading
from .flow import Flow, flowed
from .look import WHITE, Colour, Look, hex_colour, length_in_points, named_colour

_HEADINGS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
_CITATIONS = ("cite", "citep", "citet", "citealp", "autocite", "parencite", "textcite", "footcite", "ref", "eqref")
_UNSHOWN = (
    "label",
    "includegraphics",
    "bibliography",
    "bibliographystyle",
    "addbibresource",
    "index",
    "vspace",
    "hspace",
)
_UNSHOWN_ALONE = ("maketitle", "tableofcontents", "title", "author", "date", "newcommand", "renewcommand", "setlength")
_PAGE_STYLE = ("pagestyle", "thispagestyle", "lhead", "chead", "rhead", "lfoot", "cfoot", "rfoot", "markright")
_SHOWN = ("textbf", "textit", "emph", "underline", "textsc", "textrm", "textsf", "texttt", "mbox", "hl", "caption")
_ASIDES = dict.fromkeys(("footnote", "endnote", "footnotetext"), BlockKind.NOTE) | {"todo": BlockKind.COMMENT}
_LINKS = ("href", "hypertarget", "hyperlink", "texorpdfstring")
_ARGUMENTS = (
    dict.fromkeys((*_HEADINGS, *_UNSHOWN, *_SHOWN, *_PAGE_STYLE), "*[{")
    | dict.fromkeys(_CITATIONS, "*[[{")
    | dict.fromkeys((*_ASIDES, "color", "pagecolor", "bibitem", "phantom", "enquote"), "[{")
    | dict.fromkeys(_LINKS, "{{")
    | dict.fromkeys(("textcolor", "colorbox"), "[{{")
    | {
        "fontsize": "{{",
        "scalebox": "{[{",
        "multicolumn": "{{{",
        "definecolor": "{{{",
        "blockquote": "[[{",
    }
)
_KINDS = (
    dict.fromkeys(("quote", "quotation", "displayquote", "verse"), BlockKind.QUOTATION)
    | dict.fromkeys(("thebibliography", "CSLReferences"), BlockKind.REFERENCE)
    | dict.fromkeys(("Shaded", "alltt", "algorithmic"), BlockKind.CODE)
)
_TABLES = {"tabular": "[{", "tabular*": "{[{", "tabularx": "{[{", "longtable": "[{"}
_FORMULAS = re.compile(r"(?:equation|align|gather|multline|eqnarray|displaymath)\*?")
_VERBATIM = re.compile(
    r"\\begin\{(verbatim|Verbatim|lstlisting|minted)\}(?:\[.*?\])?(?:\{\w+\})?(.*?)\\end\{\1\}", re.DOTALL
)
_COMMENTED_OUT = re.compile(r"\\iffalse\b.*?\\fi\b|\\begin\{comment\}.*?\\end\{comment\}", re.DOTALL)

_CONTEXT = latexwalker.get_default_latex_context_db()
_CONTEXT.add_context_category(
    "prose",
    prepend=True,
    macros=[macrospec.MacroSpec(name, arguments) for name, arguments in _ARGUMENTS.items()],
    environments=[
        macrospec.EnvironmentSpec(name, arguments)
        for name, arguments in (
            _TABLES | {"thebibliography": "{", "minipage": "[{", "multicols": "{", "spacing": "{"}
        ).items()
    ],
)
_PLAIN = LatexNodes2Text()


def read(data: bytes) -> Reading:
    return _Source(data.decode()).read()


class _Source:
    def __init__(self, source: str) -> None:
        self._flow, self._listings, self._inputs = Flow(), [found[2] for found in _VERBATIM.finditer(source)], 0
        numbers = iter(range(len(self._listings)))
        # pylatexenc would read a listing's braces and dollars as LaTeX.
        source = _VERBATIM.sub(lambda _: f"\\begin{{listed}}{next(numbers)}\\end{{listed}}", source)
        self._source = _COMMENTED_OUT.sub("", source.replace("\r\n", "\n"))
        self._colours: dict[str, Colour | None] = {}
        for name, model, value in re.findall(r"\\definecolor\{(\w+)\}\{(\w+)\}\{([^{}]*)\}", source):
            self._colours[name] = self._colour(model, value)

    def read(self) -> Reading:
        preamble, begin, body = self._source.partition("\\begin{document}")
        body = (body if begin else preamble).partition("\\end{document}")[0]
        page = re.search(r"^[^%\n]*\\pagecolor(?:\[(\w+)\])?\{([^{}]*)\}", self._source, re.MULTILINE)
        nodes, *_ = latexwalker.LatexWalker(body, latex_context=_CONTEXT).get_latex_nodes()
        self._walk(nodes, Look(background=self._colour(*page.groups()) if page else WHITE), BlockKind.PROSE)
        if self._inputs:
            self._flow.warnings.append(f"It includes {counted(self._inputs, 'other file')}, not read as part of it.")
        return self._flow.reading()

    def _walk(self, nodes: Sequence[Any], look: Look, kind: BlockKind) -> None:
        for node in filter(None, nodes):
            if isinstance(node, latexwalker.LatexCharsNode):
                first, *rest = re.split(r"\n\s*\n", node.chars)
                self._flow.add(flowed(first), look)
                for paragraph in rest:
                    self._flow.end_paragraph(kind)
                    self._flow.add(flowed(paragraph), look)
            elif isinstance(node, latexwalker.LatexGroupNode):
                self._walk(node.nodelist, look, kind)
            elif isinstance(node, latexwalker.LatexMacroNode):
                look = self._macro(node, look, kind)
            elif isinstance(node, latexwalker.LatexEnvironmentNode):
                self._environment(node, look, kind)
            elif isinstance(node, latexwalker.LatexMathNode) and node.displaytype == "display":
                self._set_off(_plain(node), look, kind)
            elif not isinstance(node, latexwalker.LatexCommentNode):
                self._flow.add(flowed(_plain(node)), look)

    def _macro(self, node: Any, look: Look, kind: BlockKind) -> Look:
        """The look of what follows it in its group."""
        name, flow = node.macroname, self._flow
        arguments = node.nodeargd.argnlist if node.nodeargd else []
        if name in ("color", "fontsize", "textcolor", "colorbox", "scalebox", "phantom") and arguments:
            changed = self._changed(look, name, [_plain(argument).strip("[]") for argument in arguments])
            if name in ("color", "fontsize"):
                return changed
            self._walk(arguments[-1:], changed, kind)
        elif name in (*_HEADINGS, "blockquote", "caption"):
            flow.end_paragraph(kind)
            inner = {"blockquote": BlockKind.QUOTATION, "caption": kind}.get(name, BlockKind.HEADING)
            self._walk(arguments[-1:], look, inner)
            flow.end_paragraph(inner)
        elif name in _ASIDES:
            with flow.aside(_ASIDES[name]):
                self._walk(arguments[-1:], look, kind)
        elif name in ("item", "par", "bibitem"):
            flow.end_paragraph(kind)
        elif name in (*_SHOWN, *_LINKS, "multicolumn", "enquote"):
            mark = '"' * (name == "enquote")
            flow.add(mark, look)
            self._walk(arguments[-1:], look, kind)
            flow.add(mark, look)
        elif name in _CITATIONS:
            flow.runs.close_up()
        elif name in ("input", "include"):
            self._inputs += 1
        elif name not in (*_UNSHOWN, *_UNSHOWN_ALONE, *_PAGE_STYLE, "definecolor", "pagecolor"):
            flow.add("\n" if name == "\\" else flowed(_plain(node)), look)
        return look

    def _changed(self, look: Look, name: str, values: list[str]) -> Look:
        if name == "phantom":
            return replace(look, is_transparent=True)
        if name == "fontsize":
            return replace(look, points=length_in_points(values[0].removesuffix("pt") + "pt") or look.points)
        if name == "scalebox":
            return replace(look, points=look.points * (length_in_points(f"{values[0]}pt") or 1))
        colour = self._colour(*values[:2])
        return replace(look, background=colour) if name == "colorbox" else replace(look, colour=colour)

    def _environment(self, node: Any, look: Look, kind: BlockKind) -> None:
        name, flow = node.environmentname, self._flow
        if name == "listed":
            self._set_off(self._listings[int(_plain(node.nodelist[0]))], look, kind)
        elif _FORMULAS.fullmatch(name):
            self._set_off(_plain(node), look, kind)
        elif name in _TABLES:
            flow.end_paragraph(kind)
            for row in _split(node.nodelist, "macroname", "\\"):
                with flow.row():
                    for cell in _split(row, "specials_chars", "&"):
                        with flow.cell():
                            self._walk(cell, replace(look, background=None), kind)
        elif name != "tikzpicture":
            flow.end_paragraph(kind)
            self._walk(node.nodelist, look, _KINDS.get(name, kind))
            flow.end_paragraph(_KINDS.get(name, kind))

    def _set_off(self, text: str, look: Look, kind: BlockKind) -> None:
        self._flow.end_paragraph(kind)
        self._flow.add(text, look)
        self._flow.end_paragraph(BlockKind.CODE)

    def _colour(self, model: str | None, value: str) -> Colour | None:
        if not model:
            return self._colours.get(value) or named_colour(value.strip())
        if model == "HTML":
            return hex_colour(value)
        parts = [float(part) * (1 if model == "RGB" else 255) for part in re.findall(r"\d*\.?\d+", value)]
        parts *= 3 if model == "gray" else 1
        is_known = model in ("gray", "rgb", "RGB") and len(parts) == 3
        return (round(parts[0]), round(parts[1]), round(parts[2])) if is_known else None


def _plain(node: Any) -> str:
    return str(_PLAIN.nodelist_to_text([node])) if node else ""


def _split(nodes: Sequence[Any], attribute: str, separator: str) -> list[list[Any]]:
    parts: list[list[Any]] = [[]]
    for node in nodes:
        if getattr(node, attribute, None) == separator:
            parts.append([])
        else:
            parts[-1].append(node)
    return parts
