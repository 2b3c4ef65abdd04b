"""The versions that a comparison reads: those that were given, and those inside Word files."""

from collections.abc import Sequence
from dataclasses import replace

from ..documents.document import Document
from ..errors import InputError
from ..prepared import PreparedDocument
from ..text.blocks import Block, running_text
from ..text.windows import count_words

MOST_VERSIONS, MOST_WORDS = 30, 100_000

SUGGESTIONS = "The tracked changes look like a reviewer's. They were accepted here, but may not be the writer's work."


def all_versions(given: Sequence[PreparedDocument]) -> list[PreparedDocument]:
    """A file's text before its tracked changes comes just before the file, unless it is there already."""
    versions: list[PreparedDocument] = []
    for each in given:
        check_readable(each)
        before = _other_text(each, each.document.before_changes, "before")
        if before.text and before.text not in (version.text for version in (*versions, each)):
            versions.append(before)
        versions.append(each)
    if len(versions) == 1 and (suggested := versions[0].document.with_suggestions):
        versions.append(_other_text(versions[0], suggested, "after", SUGGESTIONS))
    if len(versions) < 2:
        raise InputError(
            "Give a draft and then the final text, or a Word file with tracked changes to an earlier text."
        )
    if len(versions) > MOST_VERSIONS:
        raise InputError(f"These are {len(versions)} versions. Compare at most {MOST_VERSIONS}.")
    return versions


def check_readable(version: PreparedDocument) -> None:
    words = count_words(version.text)
    if reason := version.document.reason or (not words and "It has no text."):
        raise InputError(f"{version.id} cannot be compared. {reason}")
    if words > MOST_WORDS:
        raise InputError(f"{version.id} has more than {MOST_WORDS:,} words. Compare it a chapter at a time.")


def _other_text(file: PreparedDocument, blocks: tuple[Block, ...], when: str, *warnings: str) -> PreparedDocument:
    document = Document(f"{file.id}, {when} its tracked changes", running_text(blocks), file.author, blocks=blocks)
    return PreparedDocument(replace(document, warnings=warnings), file.prompt, file.repeated)
