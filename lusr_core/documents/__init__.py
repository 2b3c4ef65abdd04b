"""Files, folders and standard input as documents."""

from .document import Document
from .reader import read_document, read_documents

__all__ = ["Document", "read_document", "read_documents"]
