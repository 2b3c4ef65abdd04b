"""Write a list of (kind, text) parts in each format. A format omits the kinds that it cannot express."""

import html
import json
import textwrap
from email.message import EmailMessage

from .builders import archive, docx_of, odt_of, pdf_of_streams, run

FURNITURE = "Quillfeather Academy working paper"
LABEL = "Evidence"
ROWS = [("Year", "Plots", "Yield"), ("2019", "14", "220"), ("2020", "19", "305"), ("2021", "23", "410")]


def _body(parts, row=None, **forms):
    """Unless a format has a form for them, answers and indented paragraphs are plain, and comments are omitted."""
    forms = {"answer": row and row.replace("%", LABEL), "indented": None} | forms
    return "".join(
        (forms["prose"] if forms[kind] is None else forms[kind]).replace("@", text)
        for kind, text in parts
        if kind in forms
    )


def _table(table, row, cell):
    return table.replace("@", "".join(row.replace("@", "".join(cell.replace("@", c) for c in r)) for r in ROWS))


def docx(parts):
    body = _body(
        parts,
        prose=f"<w:p>{run('@')}</w:p>",
        hidden='<w:p><w:r><w:rPr><w:color w:val="FFFFFF"/></w:rPr><w:t>@</w:t></w:r></w:p>',
        note='<w:p><w:del w:id="1" w:author="A"><w:r><w:delText>@</w:delText></w:r></w:del></w:p>',
        quotation=f'<w:p><w:pPr><w:pStyle w:val="Quote"/></w:pPr>{run("@")}</w:p>',
        table=_table("<w:tbl>@</w:tbl>", "<w:tr>@</w:tr>", f"<w:tc><w:p>{run('@')}</w:p></w:tc>"),
        row=f"<w:tbl><w:tr><w:tc><w:p>{run('%')}</w:p></w:tc><w:tc><w:p>{run('@')}</w:p></w:tc></w:tr></w:tbl>",
        indented=f'<w:p><w:pPr><w:ind w:left="720"/></w:pPr>{run("@")}</w:p>',
        comment='<w:p><w:r><w:commentReference w:id="0"/></w:r></w:p>',
    )
    comments = _body(parts, prose="", comment=f'<w:comment w:id="0"><w:p>{run("@")}</w:p></w:comment>')
    return docx_of(body, parts={"word/comments.xml": comments})


def odt(parts):
    cell = "<table:table-cell><text:p>@</text:p></table:table-cell>"
    body = _body(
        parts,
        prose="<text:p>@</text:p>",
        hidden='<text:section text:display="none"><text:p>@</text:p></text:section>',
        note="<text:p><text:note><text:note-citation>1</text:note-citation>"
        "<text:note-body><text:p>@</text:p></text:note-body></text:note></text:p>",
        quotation='<text:p text:style-name="Quotations">@</text:p>',
        table=_table("<table:table>@</table:table>", "<table:table-row>@</table:table-row>", cell),
        row=f"<table:table><table:table-row>{cell.replace('@', '%')}{cell}</table:table-row></table:table>",
        indented='<text:p text:style-name="P1">@</text:p>',
        comment="<text:p><office:annotation><dc:creator>Kim</dc:creator><text:p>@</text:p></office:annotation></text:p>",
    )
    return odt_of(body, '<style:style style:name="P1"><style:paragraph-properties fo:margin-left="1in"/></style:style>')


def rtf(parts):
    body = _body(
        parts,
        prose=r"\pard @\par ",
        hidden=r"\pard {\v @}\par ",
        row=r"\trowd\cellx1000\cellx9000 \pard\intbl %\cell @\cell\row ",
        indented=r"\pard\li720 @\par ",
        comment=r"{\*\atnauthor Kim}\chatn{\*\annotation\pard @}",
        note=r"{\footnote\pard @}",
        quotation=r"\pard\li720\ri720 @\par ",
        table=_table("@", r"\trowd\cellx1000\cellx2000\cellx3000 @\row ", r"\pard\intbl @\cell "),
    )
    return (r"{\rtf1\ansi{\fonttbl{\f0 Times;}}{\header " + FURNITURE + "}" + body + "}").encode()


def _markup(parts):
    body = _body(
        [(kind, html.escape(text)) for kind, text in parts],
        prose="<p>@</p>",
        hidden='<p class="x">@</p>',
        note='<aside role="doc-footnote"><p>@</p></aside>',
        row="<table><tr><td>%</td><td>@</td></tr></table>",
        indented='<p style="margin-left: 40px">@</p>',
        comment='<div><p><a href="#cmnt_ref1" id="cmnt1">[a]</a>@</p></div>',
        quotation="<blockquote><p>@</p></blockquote>",
        table=_table("<table>@</table>", "<tr>@</tr>", "<td>@</td>"),
    )
    return f"<html><head><title>{FURNITURE}</title><style>.x {{display: none}}</style></head><body>{body}</body></html>"


def web_page(parts):
    return _markup(parts).encode()


def epub(parts):
    container = '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
    return archive(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": f'{container}<rootfile full-path="book.opf"/></rootfiles></container>',
            "book.opf": '<package xmlns="http://www.idpf.org/2007/opf"><manifest><item id="a" href="a.xhtml" '
            'media-type="application/xhtml+xml"/></manifest><spine><itemref idref="a"/></spine></package>',
            "a.xhtml": _markup(parts),
        }
    )


def eml(parts):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "a@school.example", "b@school.example", FURNITURE
    message.set_content(_markup(parts), subtype="html")
    return bytes(message)


def markdown(parts):
    rows = [ROWS[0], ("---",) * 3, *ROWS[1:]]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows) + "\n"
    row = "| % | @ |\n|---|---|\n\n"
    body = _body(
        parts, row, prose="@\n\n", hidden="<!-- @ -->\n\n", note="[^1]: @\n\n", quotation="> @\n\n", table=table
    )
    return f"---\ntitle: {FURNITURE}\n---\n\n{body}".encode()


def notebook(parts):
    cells = [{"cell_type": "markdown", "source": markdown([part]).decode().split("\n\n", 1)[1]} for part in parts]
    return json.dumps({"nbformat": 4, "metadata": {"title": FURNITURE}, "cells": cells}).encode()


def latex(parts):
    rows = "".join(" & ".join(row) + r" \\ " for row in ROWS)
    body = _body(
        parts,
        prose="@\n\n",
        hidden="\\textcolor{white}{@}\n\n",
        row="\\begin{tabular}{ll}% & @\\end{tabular}\n\n",
        comment="\\todo{@}\n\n",
        note="\\footnote{@}\n\n",
        quotation="\\begin{quote}@\\end{quote}\n\n",
        table="\\begin{tabular}{lll}" + rows + "\\end{tabular}\n\n",
    )
    return f"\\documentclass{{article}}\n\\lhead{{{FURNITURE}}}\n\\begin{{document}}\n{body}\\end{{document}}".encode()


def plain(parts):
    table = "".join("\t".join(row) + "\n" for row in ROWS) + "\n"
    row = "| % | @ |\n|---|---|\n| Total | 3 |\n\n"
    body = _body(parts, row, prose="@\n\n", quotation="> @\n\n", table=table, indented="    @\n\n")
    return (body.replace(".", ".[a]", 1) + _body(parts, prose="", comment="[a]@\n")).encode()


def slides(parts):
    office = "http://schemas.openxmlformats.org"
    names = (
        f'xmlns:p="{office}/presentationml/2006/main" xmlns:a="{office}/drawingml/2006/main" '
        f'xmlns:r="{office}/officeDocument/2006/relationships"'
    )

    def related(kind, target):
        link = f'<Relationship Id="r1" Type="{office}/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
        return f'<Relationships xmlns="{office}/package/2006/relationships">{link}</Relationships>'

    box = "<p:sp><p:txBody><a:p><a:r>%s<a:t>@</a:t></a:r></a:p></p:txBody></p:sp>"
    cell = "<a:tc><a:txBody><a:p><a:r><a:t>@</a:t></a:r></a:p></a:txBody></a:tc>"
    frame = "<p:graphicFrame><a:graphic><a:graphicData><a:tbl>@</a:tbl></a:graphicData></a:graphic></p:graphicFrame>"
    body = _body(
        parts,
        prose=box % "",
        row=frame.replace("@", f"<a:tr>{cell.replace('@', '%')}{cell}</a:tr>"),
        hidden=box % '<a:rPr sz="100"/>',
        quotation=(box % "").replace("@", '"@"'),
        table=_table(frame, "<a:tr>@</a:tr>", cell),
    )
    return archive(
        {
            "[Content_Types].xml": f'<Types xmlns="{office}/package/2006/content-types"/>',
            "_rels/.rels": related("officeDocument", "ppt/presentation.xml"),
            "ppt/presentation.xml": f'<p:presentation {names}><p:sldIdLst><p:sldId id="256" r:id="r1"/></p:sldIdLst>'
            "</p:presentation>",
            "ppt/_rels/presentation.xml.rels": related("slide", "slides/slide1.xml"),
            "ppt/slides/slide1.xml": f"<p:sld {names}><p:cSld><p:spTree>{body}</p:spTree></p:cSld></p:sld>",
        }
    )


def pdf(parts):
    """Short pages, so that headers, page numbers and footnotes fall in mid-sentence."""
    pages, notes, height = [[]], {}, 700

    def shown(text, left, top, size=11, grey=0):
        return f"BT {grey} g /F1 {size} Tf {left} {top} Td <{text.encode('cp1252').hex()}> Tj ET"

    for kind, text in parts:
        if kind == "note":
            notes[len(pages)] = text
            continue
        if kind == "comment":
            balloon = enumerate(textwrap.wrap(f"Commented [RK1]: {text}", 22))
            pages[-1] += [shown(line, 545, 700 - 7 * place, size=6) for place, line in balloon]
            continue
        left, width = {"quotation": (108, 75), "indented": (108, 94), "answer": (170, 76)}.get(kind, (72, 100))
        lines = ROWS if kind == "table" else textwrap.wrap(text, width)
        for number, line in enumerate(lines):
            if height < 520 and (kind not in ("table", "answer") or not number):
                pages, height = [*pages, []], 700
            if kind == "table":
                pages[-1] += [shown(cell, 72 + 150 * column, height) for column, cell in enumerate(line)]
            else:
                pages[-1] += [shown(LABEL, 72, height)] * (kind == "answer" and not number)
                pages[-1].append(shown(line, left, height, grey=int(kind == "hidden")))
            height -= 14
        height -= 10
    for number, page in enumerate(pages, start=1):
        lines = textwrap.wrap(f"{number} {notes[number]}", 120) if number in notes else []
        page += [shown(line, 72, 100 - 10 * place, size=8) for place, line in enumerate(lines)]
        page += [shown(FURNITURE, 72, 760), shown(f"Page {number}", 290, 30)]
    return pdf_of_streams([" ".join(page) for page in pages])


WRITERS = {
    "docx": docx,
    "odt": odt,
    "rtf": rtf,
    "html": web_page,
    "epub": epub,
    "eml": eml,
    "md": markdown,
    "ipynb": notebook,
    "tex": latex,
    "txt": plain,
    "pptx": slides,
    "pdf": pdf,
}
