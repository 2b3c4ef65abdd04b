import json
import random

import pytest

from lusr_core.overlap.search import find_overlaps
from tests.documents.builders import archive

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprst" for vowel in "aeiou"]


def words(seed, count):
    """No two texts share a run of these by chance."""
    generator = random.Random(seed)
    return " ".join("".join(generator.choices(SYLLABLES, k=2)) for _ in range(count))


def pairs(texts, **options):
    found = find_overlaps(texts, **options)
    return {(index, match.index) for index, own in enumerate(found) for match in own.matches if match.index > index}


def class_with(passage, holders, size=12):
    return [f"{words(n, 60)} {passage if n in holders else ''} {words(n + 100, 60)}" for n in range(size)]


def test_a_copy_is_placed_exactly_on_both_sides():
    passage = words("copy", 50)
    first, second, third = find_overlaps(
        [f"{words(1, 30)} {passage}", f"{passage.upper()} {words(2, 70)}", words(3, 90)]
    )
    (match,) = first.matches
    assert (match.id, match.words, first.score) == ("2", 50, 0.625)
    assert [first.text[start:end] for start, end in match.spans] == [passage]
    assert match.other_spans == second.matches[0].spans == ((0, len(passage)),)
    assert third.matches == ()


@pytest.mark.parametrize("seed", range(5))
def test_changing_a_word_in_ten_hides_no_copy(seed):
    passage = words("copy", 100).split()
    texts = class_with(" ".join(passage), {0})
    for place in random.Random(seed).sample(range(100), 10):
        passage[place] = random.Random(place).choice(["", "other", "two more"])
    assert pairs([*texts, f"{words('host', 80)} {' '.join(passage)}"]) == {(0, 12)}


def test_three_copiers_are_three_pairs_and_a_template_is_none():
    assert pairs(class_with(words("copy", 70), {1, 4, 7})) == {(1, 4), (1, 7), (4, 7)}
    assert pairs(class_with(words("copy", 70), range(9))) == set()


def test_the_prompt_and_a_common_quotation_do_not_count():
    passage = words("source", 70)
    assert pairs(class_with(passage, {0, 1}), prompt=passage) == set()
    assert pairs(class_with(f'"{passage}"', {0, 1})) == set()


def test_quotation_marks_on_one_side_hide_no_long_copy():
    passage = words("copy", 90)
    assert pairs([*class_with(passage, {3}), f'{words("host", 200)} "{passage}"']) == {(3, 12)}


def test_a_reading_that_others_have_in_scraps_does_not_count():
    reading = words("reading", 60).split()
    scraps = [f"{words(f'own {n}', 80)} {' '.join(reading[n : n + 15])}" for n in (0, 15, 30)]
    assert pairs([*class_with(" ".join(reading), {0, 1}), *scraps]) == set()


def test_the_command_pairs_students_and_not_one_student_s_drafts(lusr, tmp_path):
    essay = words("essay", 120)
    files = {
        "ashal_1_901_a.txt": essay,
        "ashal_1_902_b.txt": essay,
        "libo_2_903_a.txt": essay,
        "cy_3_904_a.txt": bytes(9),
    }
    (tmp_path / "class.zip").write_bytes(archive(files))
    rows = [json.loads(line) for line in lusr("overlap", tmp_path / "class.zip", "--json").out.splitlines()]
    others = {row["id"].rpartition("/")[2]: [match["author"] for match in row["matches"]] for row in rows}
    assert others == dict(zip(files, [["libo"], ["libo"], ["ashal", "ashal"], []], strict=True))
    assert [row["author"] for row in rows if row["reason"]] == ["cy"]


def test_each_of_a_group_may_change_other_words():
    texts = class_with("", ())
    for writer in range(5):
        passage = words("copy", 100).split()
        for place in random.Random(writer).sample(range(100), 8):
            passage[place] = "other"
        texts[writer] += f" {' '.join(passage)}"
    assert set().union(*pairs(texts)) == set(range(5))
