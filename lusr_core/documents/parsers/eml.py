"""An email, without the messages that it quotes or the signature, and a web page that was saved as one."""

import email
import email.policy
import re
from dataclasses import replace
from email.message import MIMEPart
from email.utils import parseaddr
from itertools import groupby

from ...text.blocks import Block, BlockKind
from ...text.warnings import counted
from ..decoding import decode
from ..reading import Reading
from .flow import Flow
from .html import add_page, parse_page

_QUOTED_HTML = (
    "//blockquote[@type='cite'] | //*[contains(@class, 'gmail_quote') or contains(@class, 'yahoo_quoted')"
    " or contains(@class, 'moz-cite-prefix') or contains(@class, 'protonmail_quote')]"
)
_SIGNATURE_HTML = "//*[contains(@class, 'gmail_signature') or contains(@class, 'moz-signature') or @id='Signature']"
# "On Monday, Orwell wrote:" can open a quotation in an essay. A mail program gives a time or an address too.
_ATTRIBUTION = re.compile(r"^On\s(?=.*\n?.*(?:\d:\d\d|@))(?:.{1,200}\n)?.{0,200}\bwrote:[ \t]*$", re.MULTILINE)
_EARLIER_MESSAGE = re.compile(
    r"^(?:-{2,} ?(?:Original|Forwarded) [Mm]essage ?-{2,}|Begin forwarded message:"
    r"|(?:_{10,}\s+)?\*?From:.+\n+\*?(?:Sent|Date|To):.+\n+\*?(?:Sent|Date|To|Cc|Subject):)",
    re.MULTILINE,
)
_SIGNATURE = re.compile(r"^(?:-- |Sent from my [\w ]{1,25}|Get Outlook for .{1,60})$", re.MULTILINE)
_LONGEST_SIGNATURE = 60


def read(data: bytes) -> Reading:
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
    body = message.get_body(("html", "plain"))
    if body is not None and _is_a_saved_page(message):
        sheets = [_text(part) for part in message.walk() if part.get_content_type() == "text/css"]
        add_page(flow := Flow(), parse_page(_text(body).encode(errors="replace")), sheets)
        return flow.reading()
    reading, quoted = Reading([]), 0
    if body is not None:
        reading, quoted = (_from_html if body.get_content_subtype() == "html" else _from_plain)(_text(body))
    blocks, below = _above_earlier_messages(list(reading.blocks))
    warnings = list(reading.warnings)
    if quoted + below:
        warnings.append(f"Left out {counted(quoted + below, 'word')} of quoted or forwarded messages.")
    if attached := sum(part.is_attachment() for part in message.walk()):
        warnings.append(f"The email has {counted(attached, 'attachment')}, not read. Save attachments to check them.")
    name, address = parseaddr(str(message["From"] or ""))
    return Reading(blocks, warnings, name or address or None, address.lower() or None)


def _is_a_saved_page(message: MIMEPart) -> bool:
    """A browser saves a page as an email, and names itself as the sender."""
    sender = str(message["From"] or "")
    return "Saved by" in sender or ("@" not in sender and message.get_content_type() == "multipart/related")


def _text(body: MIMEPart) -> str:
    content = body.get_payload(decode=True)
    assert isinstance(content, bytes)
    text = body.get_content() if body.get_content_charset() not in (None, "us-ascii") else decode(content)
    text = text.replace("\r\n", "\n")
    if str(body.get_param("format")).lower() == "flowed":
        text = re.sub(r"(?m)^ ", "", text)
        text = re.sub(r"(?m)^(?!>|-- $)(.*) \n(?!>)", r"\1" if body.get_param("delsp") == "yes" else r"\1 ", text)
    return str(text)


def _from_html(source: str) -> tuple[Reading, int]:
    root, quoted = parse_page(source.encode(errors="replace")), 0
    for query in (_QUOTED_HTML, _SIGNATURE_HTML):
        for element in reversed(root.xpath(query)):
            quoted += len(" ".join(element.itertext()).split()) if query is _QUOTED_HTML else 0
            element.clear(keep_tail=True)
    flow = Flow()
    add_page(flow, root)
    reading = flow.reading()
    blocks = list(reading.blocks)
    for index, block in reversed(list(enumerate(blocks))):
        if _ATTRIBUTION.fullmatch(block.text):
            while index + 1 < len(blocks) and blocks[index + 1].kind is BlockKind.QUOTATION:
                quoted += len(blocks.pop(index + 1).text.split())
            del blocks[index]
    return replace(reading, blocks=blocks), quoted


def _from_plain(text: str) -> tuple[Reading, int]:
    """A reply can stand below or between the lines that it quotes."""
    if (found := _ATTRIBUTION.search(text)) and not text[found.end() :].lstrip().startswith(">"):
        text = text[: found.start()] + "\n>".join(["", *text[found.end() :].split("\n")])
    lines = _ATTRIBUTION.sub("", text).split("\n")
    runs = [(is_quoted, "\n".join(run)) for is_quoted, run in groupby(lines, lambda line: line.startswith(">"))]
    quoted = sum(len(run.replace(">", " ").split()) for is_quoted, run in runs if is_quoted)
    own = "\n\n".join(run for is_quoted, run in runs if not is_quoted)
    return Reading([Block(BlockKind.PROSE, own.strip("\n"))]), quoted


def _above_earlier_messages(blocks: list[Block]) -> tuple[list[Block], int]:
    """Outlook puts the whole of an earlier message below a header, with no mark on its lines."""
    text = "\n\n".join(block.text for block in blocks)
    end = found.start() if (found := _EARLIER_MESSAGE.search(text)) else len(text)
    below = len(text[end:].split())
    if (found := _SIGNATURE.search(text, 0, end)) and len(text[found.end() : end].split()) <= _LONGEST_SIGNATURE:
        end = found.start()
    kept, offset = [], 0
    for block in blocks:
        if part := block.text[: max(0, end - offset)].rstrip():
            kept.append(replace(block, text=part))
        offset += len(block.text) + 2
    return kept, below
