"""Fixtures made by a program. Their "human" and "machine" labels name two word lists, not writers."""

import json
import random

from lusr_core.locations import ASSETS

ESSAY = (ASSETS / "examples" / "essay.txt").read_text(encoding="utf-8")

_WORDS = {
    "human": ("dog boat aunt kettle shed crow road coat", "kicked lost found painted dropped", "muddy old loud wet"),
    "machine": (
        "framework strategy outcome community initiative process approach system",
        "enhances supports ensures promotes reflects",
        "essential robust significant diverse",
    ),
}


def prose(label, seed, sentences=6):
    """Sentences of exactly eleven words."""
    generator = random.Random(f"{label}{seed}")
    nouns, verbs, adjectives = (words.split() for words in _WORDS[label])
    pick = generator.choice
    return " ".join(
        f"The {pick(adjectives)} {pick(nouns)} {pick(verbs)} a {pick(adjectives)} {pick(nouns)} "
        f"{pick(['with', 'for', 'by'])} the {pick(adjectives)} {pick(nouns)}."
        for _ in range(sentences)
    )


def rows(count, first_seed=0, sentences=6):
    return [
        {"id": f"{label}-{seed}", "text": prose(label, seed, sentences), "label": label, "source": f"s{seed % 2}"}
        | ({"generator": f"g{seed % 2}"} if label == "machine" else {})
        for seed in range(first_seed, first_seed + count)
        for label in _WORDS
    ]


def pairs(count, first_seed=0):
    """A text takes its words from either list, and its "paraphrase" does not say which: only a style vector can."""
    return [
        {"text": prose(label, seed, 1), "paraphrase": "Something happened.", "paraphraser": f"p{seed % 2}"}
        for seed in range(first_seed, first_seed + count)
        for label in _WORDS
    ]


def write_json_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def recipe_text(backbone, adapter=True, dropout=0.0, **training):
    settings = {
        "steps": 6,
        "batch_size": 8,
        "learning_rate": 0.003,
        "centre_windows": 16,
        "validation_batches": 2,
        "validate_every": 3,
        "precision": "fp32",
    } | training
    lines = [
        'method = "deepsvdd"',
        "[model]",
        f"encoder = {json.dumps(str(backbone))}",
        "adapter = { rank = 2, alpha = 4 }" if adapter else "",
        f"projection = 8\ndropout = {dropout}",
        '[data]\ntrain = "train"\nvalidation = "validation"\nwindow_words = [20, 35]',
        "[training]",
        *(f"{name} = {json.dumps(value)}" for name, value in settings.items()),
    ]
    return "\n".join(lines)


MARKED = ["Is it {}?", "It is {}!", 'We said "{}" then.', "It was {}...", "It is SO {}."]


def pan_documents(count, first_seed=0):
    """The two word lists take turns. The first writes some sentences with a marker."""
    documents = []
    for seed in range(first_seed, first_seed + count):
        generator = random.Random(seed)
        lines, changes = [], []
        for turn in range(generator.randint(2, 3)):
            label = list(_WORDS)[(seed + turn) % 2]
            own = [prose(label, f"{seed}/{turn}/{index}", 1) for index in range(generator.randint(2, 4))]
            if label == "human":
                own[-1] = generator.choice(MARKED).format(own[-1][4:-1])
            lines += own
            changes += [1] + [0] * (len(own) - 1)
        documents.append({"id": f"problem-{seed}", "text": "\n".join(lines), "changes": changes[1:]})
    return documents


def twins(count, first_seed=0):
    """Each "human" row shares a group with a "machine" one."""
    return [row | {"group": row["id"].partition("-")[2]} for row in rows(count, first_seed, sentences=12)]
