"""Read the corpora that a style-change recipe names for its prose."""

from collections.abc import Mapping
from pathlib import Path

from lusr_core.datasets.corpus import LabelledText, read_corpus
from lusr_core.datasets.rows import read_rows
from lusr_core.datasets.splices import MixedText
from lusr_core.errors import InputError

from ..baselines.embedders import load_embedder
from ..settings.change import ProseSettings
from .authors import AuthoredText, Split, read_authors
from .cleaning import has_placeholder
from .prose_sampler import ProseSampler
from .sampler import check_sources


def read_labelled(paths: Path | list[Path], data: Path) -> list[LabelledText]:
    return read_corpus(data / path for path in (paths if isinstance(paths, list) else [paths]))


def read_prose(
    settings: ProseSettings, labelled: Path | list[Path], data: Path, device: str | None, split: Split
) -> ProseSampler:
    """From the `labelled` corpora, the authors of this `split`, and the essays and hybrids."""
    rows = read_labelled(labelled, data)
    authored = [row for row in read_authors((data / path for path in settings.authors), split) if row.is_own_style]
    authored += [
        AuthoredText(source=row.source, author=str(number), text=row.text)
        for number, row in enumerate(read_labelled(settings.essays, data))
        if row.label == "human" and not has_placeholder(row.text)
    ]
    hybrids = read_rows((data / path for path in settings.hybrid), MixedText)
    check_sources(set(settings.source_weights), {row.source for row in (*rows, *authored, *hybrids)})
    semantic = load_embedder(settings.semantic_encoder, device) if authored or settings.lone_limit else None
    return ProseSampler(rows, authored, semantic, settings, hybrids=hybrids)


def check_kinds(sampler: ProseSampler, amounts: Mapping[str, float]) -> None:
    """Raise unless the sampler can draw each kind of document that has an amount."""
    if not sampler.solos or not sampler.twins:
        raise InputError(
            "Both labelled corpora need human texts of six sentences or more, some with a machine text in "
            "their `group`."
        )
    authors = "prose.authors, with several authors' texts of six sentences"
    needs = {
        "author_splice": (sampler.strangers, authors),
        "several_hands": (sampler.strangers, authors),
        "long_one_author": (sampler.namesakes, "prose.authors, with several texts by one author"),
        "hybrid": (sampler.hybrids, "prose.hybrid, with documents whose turns have several sentences"),
    }
    for kind, (pool, needed) in needs.items():
        if amounts.get(kind) and not pool:
            raise InputError(f"The recipe's {kind} needs {needed}.")
