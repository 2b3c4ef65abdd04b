"""A frozen encoder's sentence vectors, kept on disk so that an interrupted or repeated run need not encode again."""

import hashlib
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import torch
from tqdm.auto import tqdm

from lusr_core.changes.sentence_features import VIEWS, Sentence, sentence_vectors
from lusr_core.models.torch.style_encoder import StyleEncoder

_VERSION = 1
_SENTENCES_AT_ONCE = 1024


def read_cached(encoder: StyleEncoder, texts: Iterable[str], folder: Path | None) -> dict[str, Sentence]:
    """The cache holds hashes and vectors, and no text."""
    keys = {text: hashlib.sha256(text.encode(errors="replace")).digest()[:16] for text in texts}
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"v{_VERSION}-{encoder.weights_hash}-{encoder.precision}.sqlite" if folder else ":memory:"
    with closing(sqlite3.connect(path, timeout=60)) as store:
        store.execute("CREATE TABLE IF NOT EXISTS sentences (key BLOB PRIMARY KEY, vectors BLOB)")
        known = {key for (key,) in store.execute("SELECT key FROM sentences")}
        missing = [text for text, key in keys.items() if key not in known]
        for first in tqdm(range(0, len(missing), _SENTENCES_AT_ONCE), "Encoding sentences", delay=2):
            chunk = missing[first : first + _SENTENCES_AT_ONCE]
            rows = zip(chunk, sentence_vectors(encoder, chunk).numpy(), strict=True)
            with store:
                store.executemany("REPLACE INTO sentences VALUES (?, ?)", [(keys[t], v.tobytes()) for t, v in rows])

        def vectors(key: bytes) -> torch.Tensor:
            (stored,) = store.execute("SELECT vectors FROM sentences WHERE key = ?", [key]).fetchone()
            return torch.frombuffer(bytearray(stored), dtype=torch.float16).view(len(VIEWS), -1)

        return {text: Sentence.of(text, vectors(key)) for text, key in keys.items()}
