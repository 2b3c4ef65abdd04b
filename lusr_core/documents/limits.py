"""How much input is read. Each limit is above what a large course brings."""

from dataclasses import dataclass

from ..errors import InputError

MEGABYTE = 2**20
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_FILES = 5000
MAX_NESTING = 3
MAX_PAGES = 2000
PARSER_SECONDS = 60
PARSER_MEMORY_BYTES = 2000 * MEGABYTE


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"The file holds more than {MAX_FILE_BYTES // MEGABYTE} MB. Split it into smaller files.")


@dataclass
class UnpackBudget:
    """What one input has unpacked so far, archives inside archives included."""

    size: int = 0
    files: int = 0

    def spend(self, size: int, files: int = 0) -> None:
        if self.files + files > MAX_FILES:
            raise InputError(f"The archive holds more than {MAX_FILES} files. Split it into smaller ones.")
        if self.size + size > MAX_UNPACKED_BYTES:
            raise InputError(f"The archive unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB. Split it.")
        self.size += size
        self.files += files
