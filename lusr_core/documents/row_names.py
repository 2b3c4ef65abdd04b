"""A table's row under a name that a person can find."""

from dataclasses import replace

from .document import Document


def named(document: Document) -> Document:
    """For pages and reports. A row's own id, which may be just "1", gets its file's name. JSON keeps the bare id."""
    if not document.file or str(document.id).startswith(document.file):
        return document
    return replace(document, id=f"{document.file}, id {document.id}")
