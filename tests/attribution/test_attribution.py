import numpy as np
import pytest

from lusr_core import Document, Examiner, FewShotDetector, LusrError
from lusr_core.attribution.families import FamilyMatch, FamilyPrototypes, FamilyRecord, nearest_families
from lusr_core.attribution.habits import Habit, compare_habits
from lusr_core.attribution.same_author import Evidence
from lusr_core.calibration.length_scale import LengthScale
from lusr_core.match.declining import Declining
from lusr_core.report.attribution import same_author_html
from lusr_core.report.tables import match_rows
from lusr_core.writers.letter_habits import _word_hash, masked
from tests.synthetic import ESSAY, prose
from tests.writers.corpus import essay
from trainers.evaluation.families import naming_margin
from trainers.evaluation.same_author import PairTrials, fit_same_author
from trainers.evaluation.writer_trials import Population


@pytest.fixture(scope="module")
def examiner():
    return Examiner()


def prototypes():
    record = FamilyRecord(
        style_weights_hash="",
        habits_hash="",
        families=["A", "B", "People"],
        habits_share=0,
        naming_margin=0.3,
        sources={},
    )
    return FamilyPrototypes(record, np.eye(3, 4), np.zeros(3))


@pytest.mark.parametrize(
    ("style", "nearest", "family"), [([1, 0, 0], "A", "A"), ([0.6, 0.8, 0], "B", None), ([0, 0, 1], "People", None)]
)
def test_a_family_is_named_only_when_it_leads_clearly(style, nearest, family):
    found = prototypes().judge(FamilyMatch(id=1), np.array(style), np.ones(1))
    assert (found.nearest, found.family) == (nearest, family)


def test_the_naming_margin_is_the_least_that_keeps_four_in_five_right():
    assert naming_margin([(100 - n, n < 40) for n in range(100)]) == 51  # 40 of the first 50
    assert naming_margin([(100 - n, n % 2 == 0) for n in range(100)]) > 100


def test_prototypes_of_other_weights_are_refused(examiner):
    with pytest.raises(LusrError, match="other style weights"):
        next(nearest_families([ESSAY], examiner.writer_baseline, prototypes()))


def test_the_family_command_needs_no_known_texts_and_states_its_accuracy(lusr, tmp_path):
    for name, text in {"a.txt": ESSAY, "b.txt": "Too short to tell."}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    done = lusr("family", tmp_path, "--json")
    essay_row, short = done.rows
    assert essay_row["nearest"] == max(essay_row["similarities"], key=essay_row["similarities"].get) != "People"
    assert (short["nearest"], bool(short["reason"]), "was right for" in done.err) == (None, True, True)


def test_the_fitted_ratios_are_those_of_two_known_distributions():
    """For unit normals about 1 and -1, the likelihood ratio at x is exp(2x)."""
    generator, is_same = np.random.default_rng(0), np.arange(20_000) % 2 == 0
    similarities, words = generator.normal(np.where(is_same, 1, -1)), np.full((20_000, 2), 500)
    trials = PairTrials(Population.of("normal", [["a"], ["b"]]), similarities, words, is_same)
    calibration = fit_same_author([trials], "")
    found = calibration.log_ratios(np.array([-1, 0, 0.5, 9]), words[:4])
    assert found == pytest.approx([*(2 * np.array([-1, 0, 0.5]) / np.log(10)), 2], abs=0.05)
    # Ten to one is at x = -1.151, which is 2.151 deviations under the mean for one author.
    assert trials.rates(calibration).same[Evidence.MODERATE_DIFFERENT] == pytest.approx(1.6, abs=0.4)


def test_evidence_is_the_same_either_way_round_and_falls_for_another_writer(examiner):
    own, more = essay("ann", 1), [essay("ann", 2), essay("ann", 3)]
    found, swapped = examiner.same_author(own, more), examiner.same_author(more, own)
    assert (found.likelihood_ratio, found.words) == (swapped.likelihood_ratio, (330, 660))
    other = examiner.same_author(own, ESSAY)
    assert other.likelihood_ratio < 0.5 < 2 < found.likelihood_ratio


def test_a_copy_is_no_evidence_and_names_stay_text(examiner):
    found = examiner.same_author(ESSAY, [Document("<b>copy", ESSAY + " The end."), "Short."])
    assert (found.evidence, len(found.warnings)) == (None, 2)
    assert "&lt;b&gt;copy. It is mostly a copy" in same_author_html(found, examiner.same_author_calibration)


def test_the_verify_command(lusr, tmp_path):
    for name, text in {"a.txt": ESSAY, "b.txt": essay("ann", 1)}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    printed = lusr("verify", tmp_path / "a.txt", tmp_path / "b.txt").out
    assert all(words in printed for words in ("support for different authors", "of the pairs by one author", "commas"))


def test_habits_agree_or_differ_only_beyond_chance():
    first, second = "so, it; went on " * 25, "so, it went on " * 49 + "so, it went on!"
    assert compare_habits(first, second) == (Habit("semicolons", 250, 0, False), Habit("commas", 250, 250, True))


def test_masking_keeps_the_common_words_and_the_shapes_of_others():
    assert masked("The Walking dogs quickly ate 12 pies.", frozenset([_word_hash("the")])) == "The Xing xs xly x 0 xs ."


def test_matching_declines_when_no_set_is_near_enough(tiny_weights):
    matcher, support = FewShotDetector.from_pretrained(tiny_weights), {"people": [prose("human", 1)]}
    texts = [prose("human", 2), prose("machine", 2)]
    near, far = matcher.match_many(texts, support)
    assert near.declined is far.declined is None
    scale = LengthScale(typical=(near.score, 0, 0), log_spread=(0, 0, 0), fewest=(1, 1), most=(9, 9))
    threshold = (near.score - far.score) / 2
    matcher.declining = Declining(weights_hash=matcher.weights_hash, rate=0.05, scale=scale, threshold=threshold)
    found = list(matcher.match_many(texts, support))
    assert [(each.nearest, each.declined, each.decline_rate) for each in found] == [
        ("people", False, 0.05),
        ("people", True, 0.05),
    ]
    assert [row["Nearest set"] for row in match_rows(found)] == ["people", "None of these"]
    assert matcher.match(texts[1], support | {"machines": [prose("machine", 1)]}).declined is False


def test_the_shipped_weights_decline_a_text_of_another_kind(examiner):
    assert examiner.matcher.match(ESSAY, {"ann": [essay("ann", seed) for seed in range(3)]}).declined
