"""Keep posts' scores on disk, so that fitting and measuring score each text once."""

import json
from collections.abc import Iterable
from pathlib import Path

from lusr_core.accounts.posts import Post, score_posts, text_digest
from lusr_core.cli.output import with_progress
from lusr_core.jobs.row_files import read_rows
from lusr_core.signals.interface import Signal


def cached_posts(signal: Signal, texts: Iterable[str], cache: Path) -> dict[str, Post]:
    """By text."""
    path, digests = cache / f"{signal.fingerprint}.jsonl", {text: text_digest(text) for text in texts}
    known = {row["digest"]: Post.from_dict(row) for row in read_rows(path)} if path.is_file() else {}
    missing = [text for text, digest in digests.items() if digest not in known]
    cache.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8", buffering=1) as file:
        for post in with_progress(score_posts(signal, missing), "Scoring", len(missing)):
            file.write(json.dumps(post.to_dict()) + "\n")
            known[post.digest] = post
    return {text: known[digest] for text, digest in digests.items()}
