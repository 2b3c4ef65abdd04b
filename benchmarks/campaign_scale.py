"""Time the search for campaigns in 10,000 and 100,000 posts of 40 words, with some planted to be found.

Usage: python benchmarks/campaign_scale.py DATA [--posts 10000 100000]

Each account is five stretches of one human text. Some of those repeat each other, so not every other group is false.
"""

import argparse
import random
import resource
import time
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from memory import peak_bytes

from lusr_core.accounts.campaigns.search import find_campaigns
from lusr_core.cli.output import print_table
from lusr_core.datasets.rows import corpus_files, json_lines
from lusr_core.documents import Document
from lusr_core.documents.limits import MEGABYTE
from trainers.evaluation.planted_campaigns import MEMBERS, POST_WORDS, Account, by_models, with_a_message

POSTS = 5


def human_accounts(data: Path) -> Iterator[Account]:
    for file in chain(*(corpus_files(data / name / "train") for name in ("wide", "detect", "recent"))):
        for _, row in json_lines(file):
            if row["label"] == "human" and len(words := row["text"].split()) >= POSTS * POST_WORDS:
                yield [" ".join(words[post * POST_WORDS : (post + 1) * POST_WORDS]) for post in range(POSTS)]


def measure(data: Path, posts: int) -> dict[str, object]:
    humans = list(islice(human_accounts(data), posts // POSTS))
    random.Random(0).shuffle(humans)
    planted = [with_a_message(humans[: MEMBERS + 1], random.Random(0)), *by_models(data, "test", POSTS)]
    accounts = [*chain(*planted), *humans[MEMBERS * len(planted) :]]
    start = time.process_time()
    found = find_campaigns(Document(0, post, str(number)) for number, own in enumerate(accounts) for post in own)
    seconds = time.process_time() - start
    grouped = Counter(int(account) < MEMBERS * len(planted) for account in found.numbers)
    return {
        "Posts": sum(map(len, accounts)),
        "Processor seconds": round(seconds),
        "Peak MB": peak_bytes(resource.getrusage(resource.RUSAGE_SELF)) // MEGABYTE,
        "Planted accounts in a group": f"{grouped[True]} of {MEMBERS * len(planted)}",
        "Others in a group": f"{grouped[False] / found.accounts:.1%}",
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--posts", type=int, nargs="+", default=[10_000, 100_000])
    options = parser.parse_args()
    print_table([measure(options.data, posts) for posts in options.posts])
