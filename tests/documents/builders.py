"""Write small documents in each format, from their specifications."""

import html
import io
import textwrap
import zipfile

import openpyxl

TRANSITIONAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"


def archive(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items() if isinstance(members, dict) else members:
            file.writestr(name, content)
    return buffer.getvalue()


def run(text):
    return f'<w:r><w:t xml:space="preserve">{html.escape(text)}</w:t></w:r>'


def docx_of(body, namespace=TRANSITIONAL, parts=(), main="word/document.xml"):
    compatibility = "http://schemas.openxmlformats.org/markup-compatibility/2006"
    package = "http://schemas.openxmlformats.org/package/2006"
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
    return archive(
        {
            "[Content_Types].xml": f'<Types xmlns="{package}/content-types"/>',
            "_rels/.rels": f'<Relationships xmlns="{package}/relationships">'
            f'<Relationship Id="r1" Type="{kind}" Target="{main}"/></Relationships>',
            main: f'<w:document xmlns:w="{namespace}" xmlns:mc="{compatibility}"><w:body>{body}</w:body></w:document>',
            **{name: f'<root xmlns:w="{namespace}">{content}</root>' for name, content in dict(parts).items()},
        }
    )


def docx(paragraphs):
    return docx_of("".join(f"<w:p>{run(paragraph)}</w:p>" for paragraph in paragraphs))


def odt_of(body, styles=""):
    spaces = ("office", "text", "table", "style", "fo", "dc")
    names = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in spaces)
    content = f"<office:automatic-styles>{styles}</office:automatic-styles>"
    content += f"<office:body><office:text>{body}</office:text></office:body>"
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:document-content {names}>{content}</office:document-content>",
        }
    )


def odt(paragraphs):
    return odt_of("".join(f"<text:p>{html.escape(paragraph)}</text:p>" for paragraph in paragraphs))


def rtf(paragraphs):
    return (r"{\rtf1\ansi{\fonttbl{\f0 Times;}}" + "\\par\n".join(paragraphs) + "}").encode()


def web_page(paragraphs):
    body = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs)
    return (
        f"<!DOCTYPE html><html><head><title>Tab</title><style>p {{}}</style></head><body>{body}</body></html>".encode()
    )


def xlsx(rows):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(buffer)
    return buffer.getvalue()


def pdf_of(pages):
    """Each page is a list of lines."""
    shown = (" ".join(f"<{line.encode('cp1252').hex()}> Tj T*" for line in lines) for lines in pages)
    return pdf_of_streams([f"BT /F1 11 Tf 14 TL 60 760 Td {lines} ET" for lines in shown])


def pdf_of_streams(pages, annotations=""):
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /Encoding /WinAnsiEncoding >>",
    ]
    for stream in pages:
        resources = "/MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R >> >>"
        objects.append(
            f"<< /Type /Page /Parent 2 0 R {resources} /Annots [{annotations}] /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        table += f"{len(text):010d} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{text}{table}trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(text)}\n%%EOF".encode()


def pdf(paragraphs):
    """With a running header and page numbers, in mid-sentence."""
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, 80, break_on_hyphens=False)]
    starts = range(0, len(lines), 10)
    return pdf_of(
        [
            [f"Civics essay {n + 1}", *lines[at : at + 10], f"Page {n + 1} of {len(starts)}"]
            for n, at in enumerate(starts)
        ]
    )
