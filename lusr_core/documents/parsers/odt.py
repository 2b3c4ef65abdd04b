"""OpenDocument text, without notes, comments or tracked deletions."""

from ...errors import InputError
from ..archives import open_zip, unpack
from .markup import Markup, package_part, visible_text

_MANIFEST = "META-INF/manifest.xml"
_OPEN_DOCUMENT = Markup(
    blocks=frozenset({"p", "h"}),
    left_out=frozenset({"note", "annotation", "tracked-changes", "title", "desc", "binary-data"}),
    characters={"s": " ", "tab": " ", "line-break": "\n"},
)


def parse(data: bytes) -> list[str]:
    archive = open_zip(data)
    if _MANIFEST in archive.namelist() and b"encryption-data" in unpack(archive, archive.getinfo(_MANIFEST)):
        raise InputError("The file is locked with a password. Ask for an unlocked copy.")
    body = package_part(data, r"content\.xml").find("{*}body/{*}text")
    if body is None:
        raise InputError("This is an OpenDocument spreadsheet or presentation. Save it as xlsx, CSV or PDF.")
    return [visible_text(body, _OPEN_DOCUMENT)]
