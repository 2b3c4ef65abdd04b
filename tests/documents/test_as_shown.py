"""The words that are read are those that the format's own program shows."""

import textwrap

import pytest

from lusr_core import PreparedDocument

from .builders import archive, docx_of, odt_of, pdf_of_streams, run
from .test_every_format import ESSAY
from .test_whose_words import page

PARTS = {
    "word/theme.xml": '<clrScheme><accent1><srgbClr val="C00000"/></accent1></clrScheme>',
    "word/styles.xml": "".join(f'<w:style w:styleId="{name}"><w:rPr><w:vanish/></w:rPr></w:style>' for name in "PR"),
}
ODT_STYLE = '<style:style style:name="T"><style:text-properties {}/></style:style>'
ODT_SPAN = '<text:p>Seen</text:p><text:p><text:span text:style-name="T">secret</text:span></text:p>'


def word(properties, paragraph=""):
    secret = f"<w:p><w:pPr>{paragraph}</w:pPr><w:r><w:rPr>{properties}</w:rPr><w:t>secret</w:t></w:r></w:p>"
    return docx_of(f"<w:p>{run('Seen')}</w:p>{secret}", parts=PARTS)


HIDDEN = [
    ("docx", word('<w:color w:val="FFFF00"/><w:highlight w:val="yellow"/>')),
    ("docx", word('<w:color w:val="00FF00"/><w:highlight w:val="green"/>')),
    ("docx", word('<w:highlight w:val="black"/>')),
    ("docx", word('<w:color w:val="000000" w:themeColor="background1"/>')),
    ("docx", word('<w:color w:val="000000" w:themeColor="text1" w:themeTint="0D"/>')),
    ("docx", word('<w:color w:val="C00000"/><w:shd w:val="clear" w:fill="FFFFFF" w:themeFill="accent1"/>')),
    ("docx", word('<w:w w:val="1"/>')),
    ("docx", word('<w:rStyle w:val="R"/>')),
    ("odt", odt_of('<text:p>Seen</text:p><text:p>secret<text:hidden-paragraph text:condition="ooow:1"/></text:p>')),
    ("odt", odt_of(ODT_SPAN, ODT_STYLE.format('style:text-scale="1%"'))),
    ("odt", odt_of(ODT_SPAN, ODT_STYLE.format('fo:color="#ffff00" fo:background-color="#ffff00"'))),
    ("rtf", r"{\rtf1 Seen\par{\charscalex1 secret}}"),
    ("rtf", r"{\rtf1{\colortbl;\red255\green255\blue0;}Seen\par{\cf1\highlight1 secret}}"),
    ("html", '<p>Seen</p><mark style="color: yellow">secret</mark>'),
    ("html", '<p>Seen</p><p style="transform: scaleX(0.01)">secret</p>'),
    ("tex", r"Seen \colorbox{yellow}{\textcolor{yellow}{secret}}"),
    ("pdf", pdf_of_streams([page(["Seen"]) + " BT 2 Tz /F1 11 Tf 72 600 Td (secret) Tj ET"])),
]
SHOWN = [
    word('<w:color w:val="FFFFFF" w:themeColor="text1"/>'),
    word('<w:color w:val="FFFFFF" w:themeColor="background1" w:themeShade="80"/>'),
    word('<w:color w:val="FFFFFF"/><w:highlight w:val="darkBlue"/>'),
    word('<w:rStyle w:val="R"/>', '<w:pStyle w:val="P"/>'),
]


@pytest.mark.parametrize(("suffix", "content"), HIDDEN, ids=[suffix for suffix, _ in HIDDEN])
def test_what_cannot_be_seen_is_hidden(read, suffix, content):
    [document] = read(f"a.{suffix}", content)
    assert document.text == "Seen"
    assert "1 hidden word" in document.warnings[0]


@pytest.mark.parametrize("content", SHOWN, ids=range(len(SHOWN)))
def test_what_word_shows_is_read(read, content):
    assert read("a.docx", content)[0].text == "Seen\n\nsecret"


def test_word_shows_the_first_alternative_that_it_understands(read):
    choice = f'<mc:Choice xmlns:x="urn:other" Requires="x"><w:p>{run("Decoy")}</w:p></mc:Choice>'
    body = f"<mc:AlternateContent>{choice}<mc:Fallback><w:p>{run('Essay')}</w:p></mc:Fallback></mc:AlternateContent>"
    assert read("a.docx", docx_of(body))[0].text == "Essay"


def test_the_main_part_is_the_one_that_the_package_names(read):
    decoy = {"word/document.xml": f"<w:p>{run('Decoy')}</w:p>"}
    assert read("a.docx", docx_of(f"<w:p>{run('Essay')}</w:p>", parts=decoy, main="word/b.xml"))[0].text == "Essay"


def test_smartart_in_word_is_read(read):
    parts = {
        "word/_rels/document.xml.rels": '<Relationship Id="d" Target="diagrams/data1.xml"/>',
        "word/diagrams/data1.xml": "".join(f"<pt><t><p><r><t>{text}</t></r></p></t></pt>" for text in ("One", "Two")),
    }
    body = f'<w:p>{run("Plan")}<w:r><w:drawing><relIds dm="d"/></w:drawing></w:r></w:p>'
    assert read("a.docx", docx_of(body, parts=parts))[0].text.split() == ["Plan", "One", "Two"]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (bytes.fromhex("e4525c7b8cd8a74daeb15378d02996d3") + bytes(99), "OneNote"),
        ('<?xml version="1.0"?><?mso-application progid="Word.Document"?><pkg:package xmlns:pkg="p"/>', "Word XML"),
    ],
    ids=["one", "xml"],
)
def test_a_format_that_is_not_read_is_named(read, content, name):
    assert name in read("a.zip", archive({"work": content}))[0].reason


def scored(read, pages):
    return PreparedDocument(*read("a.pdf", pdf_of_streams(pages))).own.text


@pytest.mark.parametrize("count", [2, 3, 4, 8])
@pytest.mark.parametrize(
    "header",
    ["{} Ann Lee", "Why the town should open its swimming pool again before the summer, an essay by Ann Lee {}"],
)
@pytest.mark.parametrize(("top", "first"), [(755, 1), (738, 11)])
def test_a_header_on_even_pages_is_not_scored(read, header, count, top, first):
    lines = textwrap.wrap(" ".join(ESSAY * 3), 90)
    size = -(-len(lines) // count)
    pages = [page(lines[at * size : (at + 1) * size], top=710) for at in range(count)]
    pages[1::2] = [f"{page([header.format(first + at)], top=top)} {pages[at]}" for at in range(1, count, 2)]
    assert scored(read, pages) == " ".join(ESSAY * 3)


@pytest.mark.parametrize("shift", [0.3, 0.8])
@pytest.mark.parametrize("unit", ["letter", "command", "line", "page"])
def test_bold_that_is_printed_twice_is_read_once(read, unit, shift):
    lines = textwrap.wrap(ESSAY[0], 90)
    if unit == "letter":
        widths = dict(zip("Pool essay", (556, 500, 500, 278, 250, 444, 389, 389, 444, 500), strict=True))
        back = round(shift / 11 * 1000)
        letters = " ".join(f"({letter}) {widths[letter] - back} ({letter}) {back}" for letter in "Pool essay")
        assert scored(read, [f"BT /F1 11 Tf 72 700 Td [{letters}] TJ ET"]) == "Pool essay"
    elif unit == "command":
        lefts = zip("Pool essay", (0, 6.1, 11.6, 17.1, 20.2, 22.9, 27.8, 32.1, 36.4, 41.3), strict=True)
        twice = (page([letter], 72 + left + more, 700) for letter, left in lefts for more in (0, shift))
        assert scored(read, [" ".join(twice)]) == "Pool essay"
    elif unit == "line":
        twice = (page([line], left, 700 - 14 * at) for at, line in enumerate(lines) for left in (72, 72 + shift))
        assert scored(read, [" ".join(twice)]) == ESSAY[0]
    else:
        lines = textwrap.wrap(" ".join(ESSAY), 90)
        assert scored(read, [f"{page(lines, top=700)} {page(lines, 72 + shift, 700)}"]) == " ".join(ESSAY)


@pytest.mark.parametrize("sign", ["5", "@", "U"])
def test_a_ligature_that_is_stored_as_another_sign_is_mended(read, sign):
    text = "It is essential to give the nation time for action on the 5th day, with 5 people and an mp3 at a@b.org."
    assert scored(read, [page([text.replace("ti", sign)], top=600)]) == text
