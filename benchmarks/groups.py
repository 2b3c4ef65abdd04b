"""Plant 6 to 12 texts by one generator or one author among 100 others of their genre, and look for them again.

Usage: python benchmarks/groups.py DATA [--split validation|test] [--trials 20]

Precision is the share of the best-matching group that was planted, and recall the share of the planted texts in it.
A trial with no such group has a recall of 0, and no precision. The settings were chosen on `validation`.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from lusr_core import Examiner
from lusr_core.cli.output import print_table
from lusr_core.datasets.corpus import read_corpus
from lusr_core.datasets.rows import grouped
from lusr_core.groups.likeness import likeness
from lusr_core.groups.search import find_groups, group_numbers
from lusr_core.report.groups import groups_of, groups_summary
from lusr_core.text.windows import count_words, first_words, opening
from lusr_core.writers.baseline import WriterBaseline
from trainers.data.authors import Split, read_authors, without_quoted_lines

OTHERS, SMALLEST, LARGEST = 100, 6, 12
FEWEST_WORDS, MOST_WORDS = 100, 300
MOST_WRITERS, SHORT_WORDS = 8, 60
FORUMS = ("reddit-cmv", "newsgroups")
GENRES = {"outfox": "essay_school", "detectrl": "news", "biscope": "story"}


@dataclass(frozen=True)
class Pool:
    case: str
    name: str
    others: list[str]
    writers: list[list[str]]

    @property
    def texts(self) -> list[str]:
        return [opening(text, MOST_WORDS) for texts in (self.others, *self.writers) for text in texts]

    def trial(self, generator: random.Random) -> tuple[list[int], int]:
        """Indices into `texts`, and how many of the first were planted."""
        writer = generator.randrange(len(self.writers))
        first = len(self.others) + sum(map(len, self.writers[:writer]))
        own = range(first, first + len(self.writers[writer]))
        planted = generator.sample(own, generator.randint(SMALLEST, len(own)))
        return planted + list(range(len(self.others))), len(planted)


def pools(data: Path, split: Split) -> Iterator[Pool]:
    def prolific(writers: Sequence[list[str]]) -> list[list[str]]:
        return [texts[:LARGEST] for texts in writers if len(texts) >= SMALLEST][:MOST_WRITERS]

    for source, genre in GENRES.items():
        rows = [row for row in read_corpus([data / "detect" / split / source]) if row.domain == genre]
        rows = [row for row in rows if row.variant == "original" and count_words(row.own_text) >= FEWEST_WORDS]
        machines = grouped((row for row in rows if row.label == "machine"), lambda row: row.generator)
        humans = [row.text for row in rows if row.label == "human"][:OTHERS]
        yield Pool("generator", source, humans, prolific([[row.own_text for row in own] for own in machines.values()]))
    for source in FORUMS:
        posts = read_authors([data / "authors" / f"{source}.jsonl.gz"], split)
        authors = grouped((post for post in posts if count_words(post.text) >= FEWEST_WORDS), lambda post: post.author)
        ranked = sorted(([post.text for post in own] for own in authors.values()), key=len, reverse=True)
        yield Pool("author", source, [texts[0] for texts in ranked[MOST_WRITERS:]][:OTHERS], prolific(ranked))


def measure(pool: Pool, baseline: WriterBaseline, trials: int) -> dict[str, object]:
    texts = pool.texts
    styles = baseline.encoder.encode(texts)
    generator, precisions, recalls, strays = random.Random(0), [], [], []
    for _ in range(trials):
        chosen, planted = pool.trial(generator)
        labels = group_numbers(likeness([texts[index] for index in chosen], styles[chosen], baseline.habits))
        best, hits = next(iter(Counter(filter(None, labels[:planted])).most_common(1)), (None, 0))
        precisions += [hits / labels.count(best)] if best else []
        recalls.append(hits / planted)
        strays.append(mean(label is not None for label in labels[planted:]))
    return {
        "Case": pool.case,
        "Corpus": pool.name,
        "Writers": len(pool.writers),
        "Others": len(pool.others),
        "Precision": f"{mean(precisions):.0%}" if precisions else "",
        "Recall": f"{mean(recalls):.0%}",
        "Others put in any group": f"{mean(strays):.0%}",
    }


def short_strangers(data: Path, split: Split, baseline: WriterBaseline) -> str:
    """One short post by each of many writers, among which any group is false."""
    posts = read_authors([data / "authors" / f"{source}.jsonl.gz" for source in FORUMS], split)
    own = {post.author: text for post in posts if count_words(text := without_quoted_lines(post.text)) >= SHORT_WORDS}
    found = find_groups([first_words(text, SHORT_WORDS) for text in own.values()], baseline)
    return f"Strangers' posts of {SHORT_WORDS} words form {len(groups_of(found))} groups. {groups_summary(found)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--trials", type=int, default=20)
    options = parser.parse_args()
    baseline = Examiner().writer_baseline
    print_table([measure(pool, baseline, options.trials) for pool in pools(options.data, options.split)])
    print(short_strangers(options.data, options.split, baseline))


if __name__ == "__main__":
    main()
