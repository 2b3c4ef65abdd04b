"""A folder's encoder, compiled on first use and then read from the cache without torch."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from ...errors import WeightsError
from ..config import ADAPTER_FILE, BACKBONE_FOLDER, ENCODER_FILE, WHITENING_FILE, EncoderConfig, Precision
from ..host import cpu_kind, has_cuda, thread_count
from .cache import CacheEntry, Parts, cache_key
from .runtime import GRAPH_PARTS, RUNTIME_VERSION, TABLE_PART, TOKENIZER_PART, Session, TokenTable

SUMMARY_PART = "summary.json"

# Raise this whenever a build would give other parts: for a new graph, quantiser or sample text.
_VERSION = 3

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def prefers_compiled(device: str | None, precision: Precision | None) -> bool:
    """On a CPU, unless a precision was asked for: that is a request for torch."""
    return precision is None and (device == "cpu" or (device is None and not has_cuda()))


def compiled_entry(folder: Path, head_files: Sequence[str], compile_parts: Callable[[Path], Parts]) -> CacheEntry:
    """For the encoder in `folder`, and the model on top of it that the `head_files` hold."""
    key = _key(folder, head_files)

    def build() -> Parts:
        parts = compile_parts(folder)
        if _key(folder, head_files) != key:  # a lost part is built again, perhaps days later
            raise changed_weights(folder)
        return parts

    return CacheEntry(key, build)


def changed_weights(folder: Path) -> WeightsError:
    return WeightsError(f"The weights in {folder} have changed since they were opened.")


class CompiledNetwork:
    """The token table and the graphs of a cache entry. Each graph loads when it is first needed."""

    def __init__(self, entry: CacheEntry, dimensions: int) -> None:
        self.table = TokenTable(entry.read(TOKENIZER_PART), entry.mapped(TABLE_PART), dimensions)
        self._entry = entry
        self._sessions: dict[str, Session] = {}
        self._loading = threading.Lock()

    def session(self, precision: str) -> Session:
        if precision not in self._sessions:
            with self._loading:
                if precision not in self._sessions:
                    self._sessions[precision] = Session(self._entry.read(GRAPH_PARTS[precision]))
        return self._sessions[precision]


def on_every_core(
    work: Callable[[Item], Outcome], items: Sequence[Item], on_batch: Callable[[float], None] | None = None
) -> Iterator[Outcome]:
    """In order. Each call has its own threads, and stays only a little ahead, so that `on_batch` can pause it."""
    threads = thread_count()
    with ThreadPoolExecutor(threads) as pool:
        for first in range(0, len(items), 16 * threads):
            for done, outcome in enumerate(pool.map(work, items[first : first + 16 * threads]), first + 1):
                if on_batch:
                    on_batch(done / len(items))
                yield outcome


def _key(folder: Path, head_files: Sequence[str]) -> str:
    """A hub backbone is known by its digest in the encoder's file. One in a folder may have been replaced."""
    files = [folder / name for name in (ENCODER_FILE, ADAPTER_FILE, WHITENING_FILE, *head_files)]
    backbones = [folder / BACKBONE_FOLDER, Path(EncoderConfig.load(folder / ENCODER_FILE).backbone)]
    files += next((sorted(each.iterdir()) for each in backbones if each.is_dir()), [])
    return cache_key(filter(Path.is_file, files), str(_VERSION), cpu_kind(), RUNTIME_VERSION, *head_files)
