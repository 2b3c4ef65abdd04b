"""The XML parts of a zipped document."""

import posixpath
import re
from typing import Any
from urllib.parse import unquote

from lxml import etree

from ..archives import open_zip, unpack

# Of the lengths in Office's drawings.
UNITS_A_POINT = 12_700

_OFFICE_NAMESPACE = re.compile(
    r"http://(?:schemas\.(?:microsoft\.com|openxmlformats\.org)|purl\.oclc\.org)/|urn:schemas-mic"
)


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = open_zip(data)
        self._entries = {entry.filename: entry for entry in self._archive.infolist()}

    def content(self, name: str) -> bytes:
        """Empty for a part that is missing."""
        return unpack(self._archive, self._entries[name]) if name in self._entries else b""

    def tree(self, name: str) -> Any:
        """An empty element for a part that is missing."""
        return parse_xml(self.content(name) if name in self._entries else b"<missing/>")

    def related(self, name: str) -> dict[str, str]:
        """The parts that an Office part refers to, by their ids and by their types. The package itself is ""."""
        folder, file = posixpath.split(name)
        relations = self.tree(posixpath.join(folder, "_rels", f"{file}.rels"))
        return {
            key: beside(name, relation.get("Target", ""))
            for relation in reversed(relations)
            for key in (relation.get("Id"), relation.get("Type", "").rpartition("/")[2])
        }


def parse_xml(data: bytes) -> Any:
    """Without what Office skips: elements that it may ignore, and all but the first alternative that it understands."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(data, parser)
    for alternatives in root.findall(".//{*}AlternateContent"):
        alternatives[:] = [each for each in alternatives if not _foreign(each, each.get("Requires", ""))][:1]
    etree.strip_tags(root, "{*}AlternateContent", "{*}Choice", "{*}Fallback")
    etree.strip_elements(root, *(f"{{{name}}}*" for name in _foreign(root, attributes(root).get("Ignorable", ""))))
    return root


def _foreign(element: Any, prefixes: str) -> list[str]:
    namespaces = (element.nsmap.get(prefix, prefix) for prefix in prefixes.split())
    return [name for name in namespaces if not _OFFICE_NAMESPACE.match(name)]


def beside(part: str, target: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(target))).lstrip("/")


def local_name(name: object) -> str:
    """Strict and transitional Office files differ in their namespaces. An entity has no name."""
    return name.rpartition("}")[2] if isinstance(name, str) else ""


def attributes(element: Any) -> dict[str, str]:
    return {} if element is None else {local_name(name): value for name, value in element.items()}


def number(value: str | None) -> float:
    """0 for what is none."""
    return float(value) if value and re.fullmatch(r"-?\d+(?:\.\d+)?", value) else 0
