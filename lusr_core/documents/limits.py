"""How much input is read. Each limit is above what a large course brings."""

from dataclasses import dataclass

from ..errors import InputError

MEGABYTE = 2**20
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_FILES = 5000
MAX_NESTING = 3
MAX_PAGES = 2000
MAX_CHARACTERS = 5_000_000
MAX_ROWS = 100_000
MAX_TABLE_LINES = 1_000_000
MAX_TABLE_MARKS = 10_000_000
MAX_MARKUP_BYTES = 50 * MEGABYTE
MAX_REQUEST_BYTES = 16 * MEGABYTE
MAX_APP_CHARACTERS = 5_000_000
"""Of all the texts in one job of the app, which other visitors wait for."""
PARSER_SECONDS = 60
PARSER_MEMORY_BYTES = 2000 * MEGABYTE


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"The file holds more than {MAX_FILE_BYTES // MEGABYTE} MB. Split it into smaller files.")


def check_markup_size(size: int) -> None:
    """A parser's tree takes many times the room of its XML or HTML."""
    if size > MAX_MARKUP_BYTES:
        raise InputError(f"The file holds more than {MAX_MARKUP_BYTES // MEGABYTE} MB of text and markup. Split it.")


def check_table_size(text: str) -> None:
    """Counted before parsing, which would take gigabytes for millions of tiny cells."""
    if max(text.count("\n"), text.count("\r")) > MAX_TABLE_LINES:
        raise InputError(f"The table has more than {MAX_TABLE_LINES:,} lines. Split it.")
    if sum(map(text.count, ",;\t|{[")) > MAX_TABLE_MARKS:
        raise InputError(f"The table has more than {MAX_TABLE_MARKS:,} separators and brackets. Split it.")


@dataclass
class UnpackBudget:
    """What one input has unpacked so far, archives inside archives included."""

    size: int = 0
    files: int = 0
    rows: int = 0

    def spend(self, size: int, files: int = 0) -> None:
        if self.files + files > MAX_FILES:
            raise InputError(f"The archive holds more than {MAX_FILES} files. Split it into smaller ones.")
        if self.size + size > MAX_UNPACKED_BYTES:
            raise InputError(f"The archive unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB. Split it.")
        self.size += size
        self.files += files
