import csv
from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import HashingVectorizer

from lusr_core import Document, LusrError, StyleEncoder, read_documents
from lusr_core.classroom.check import ClassCheck
from lusr_core.classroom.earlier_work import EarlierWork
from lusr_core.models.arrays import write_arrays
from lusr_core.report.class_files import write_reports
from lusr_core.writers.baseline import WriterBaseline
from lusr_core.writers.calibration import LengthScale, MeasuredRates, WriterCalibration
from lusr_core.writers.cohort import Cohort, genre_axes
from lusr_core.writers.letter_habits import LetterHabits
from tests.documents.builders import archive
from tests.synthetic import prose, write_json_lines
from tests.writers.corpus import essay
from trainers.evaluation.writer_baseline import KNOWN_TEXTS, Fit, Similarities, similarities
from trainers.evaluation.writer_trials import Population

NO_AXES = np.zeros((0, 2))


def population(name, first):
    writers = [[essay(writer, seed) for seed in range(5)] for writer in range(first, first + 12)]
    return Population.of(name, writers, [prose("machine", seed, 30) for seed in range(5)])


@pytest.fixture(scope="module")
def habits():
    return LetterHabits.fit([[[essay(writer, seed) for seed in range(4)] for writer in range(100, 130)]])


@pytest.fixture(scope="module")
def fitted(habits):
    return Fit.on(list(similarities([population("fitted", 200)], [(1, habits.encode)])))


@pytest.fixture(scope="module")
def baseline(tiny_backbone, habits, fitted):
    encoder = StyleEncoder.from_pretrained(tiny_backbone, device="cpu", precision="fp32")
    rates = {"texts": 9, "false_alarms": 7, "false_alarms_in_a_class": 6, "others_caught": 31, "machines_caught": 82}
    calibration = WriterCalibration(
        style_weights_hash=encoder.weights_hash,
        habits_hash=habits.hash,
        style_share=0,
        scale=fitted.scale,
        false_alarm_rate=0.05,
        # Above the fitted ones, so that no test rests on an honest text's luck.
        thresholds=[each + 3 for each in fitted.thresholds],
        writers={},
        measured=[MeasuredRates(population="made up", known_texts=1, **rates)],
    )
    return WriterBaseline(encoder, habits, calibration)


def test_the_fitted_rate_holds_for_other_writers(habits, fitted):
    for found in similarities([population("new", 300)], [(1, habits.encode)]):
        rates = fitted.rates(found)
        assert rates.false_alarms < 15
        assert min(rates.others_caught, rates.machines_caught) > 80


def test_the_threshold_is_that_of_the_population_which_needs_the_highest():
    draw = np.random.default_rng(0)
    found = [
        Similarities(name, known, draw.normal(0.5, spread, (3, 400)), draw.integers(300, 900, (3, 400, 2)), 400)
        for known in KNOWN_TEXTS
        for name, spread in (("steady", 0.02), ("erratic", 0.1))
    ]
    assert [each.false_alarms for each in map(Fit.on(found).rates, found)] == pytest.approx([0, 5] * 3, abs=0.3)


def test_a_short_text_is_not_held_to_a_long_one_s_similarity():
    draw = np.random.default_rng(0)
    words = draw.choice([100, 900], (4000, 2))
    found = draw.normal(0.1 * np.log(words[:, 0]), np.where(words[:, 0] == 100, 0.02, 0.06))
    scale = LengthScale.fit(found, words)
    far = scale.distances(found, words) > 2
    assert far[words[:, 0] == 100].mean() == pytest.approx(far[words[:, 0] == 900].mean(), abs=0.02)
    assert scale.distances(found[:1], np.array([[90_000, 900]])) == scale.distances(found[:1], np.array([[900, 900]]))


def test_known_texts_are_drawn_from_other_subjects():
    writers = [[f"word{writer}x{n} subject{writer}x{n // 3}" + " the" * 300 for n in range(6)] for writer in range(6)]
    trials = Population.of("made up", writers, ["machine"]).trials(3)
    assert (trials.known // 6 == trials.own[:, None] // 6).all()
    assert (trials.known // 3 != trials.own[:, None] // 3).all()
    assert (trials.other // 6 != trials.own // 6).all()


def test_own_work_passes_and_another_s_does_not(baseline):
    known = [essay(1, seed) for seed in range(3)]
    own = baseline.compare(essay(1, 9), known)
    assert (own.standing, baseline.compare(essay(2, 9), known).standing) == ("not_unusual", "unlike")
    assert baseline.compare(f'{essay(1, 9)} "{prose("machine", 1)}"', known).distance == own.distance


@pytest.mark.parametrize(
    ("new", "known", "cause"),
    [
        (essay(1, 9), [], "0 of the 300 words"),
        (essay(1, 9), [essay(1, 0, 15)] * 3, "a copy: 2"),
        (essay(1, 9), [essay(1, 9), Document("scan", reason="A scan.")], "a copy: 2"),
        (essay(1, 9, 7), [essay(1, 0)], "of the 100 words"),
    ],
    ids=["nothing", "repeats", "a draft", "short"],
)
def test_too_little_text_is_declined(baseline, new, known, cause):
    result = baseline.compare(new, known)
    assert (result.standing, result.distance) == ("not_compared", None)
    assert cause in result.reason


def test_a_calibration_is_bound_to_its_weights_and_habits(baseline, tmp_path):
    baseline.habits.save(tmp_path / "habits.safetensors")
    baseline.calibration.save(tmp_path / "calibration.json")
    loaded = WriterBaseline.from_pretrained(tmp_path, encoder=baseline.encoder)
    assert loaded.compare(essay(1, 1), [essay(1, 2)]) == baseline.compare(essay(1, 1), [essay(1, 2)])
    with pytest.raises(LusrError, match="other style weights"):
        WriterBaseline.from_pretrained(encoder=baseline.encoder)
    with pytest.raises(LusrError, match="letter habits"):
        WriterBaseline(baseline.encoder, baseline.habits, baseline.calibration.model_copy(update={"habits_hash": "x"}))


def download(folder, name, files):
    (folder / name).write_bytes(archive(files))
    return list(read_documents(folder / name))


def moodle(name, number):
    return f"{name}_{number}_assignsubmission_file/a.txt"


@pytest.mark.parametrize(
    ("earlier", "new", "outcomes"),
    [
        (["libo_1_901_a.txt", "libo_2_902_a.txt"], ["libo_1_903_a.txt", "libo_2_904_a.txt"], ["not_unusual"] * 2),
        (["libo_2_901_a.txt"], ["libo_1_903_a.txt"], ["no earlier work"]),
        ([moodle("Al Ash", 1), moodle("Bo Li", 2)], [moodle("AL ASH", 2), moodle("Bo Li", 1)], ["not_unusual"] * 2),
        ([moodle("Bo Li", 1)], [moodle("Bo Li", 3), moodle("Bo Li", 4)], ["Several submissions"] * 2),
        ([moodle("Bo Li", 1), moodle("Bo Li", 2)], [moodle("Bo Li", 3)], ["Several submissions"]),
        (["Al Ash - A.txt", "Bo Li - A.txt"], ["Al Ash - B.txt", "Bo Li - B.txt"], ["not_unusual"] * 2),
        (["a.txt", "b.txt"], ["a.txt", "b.txt"], ["whose it is"] * 2),
        (["a.txt"], ["b.txt"], ["not_unusual"]),
    ],
)
def test_students_are_paired_only_beyond_doubt(baseline, tmp_path, earlier, new, outcomes):
    known = download(tmp_path, "old.zip", {path: essay(writer, 0) for writer, path in enumerate(earlier)})
    documents = download(tmp_path, "new.zip", {path: essay(writer, 1) for writer, path in enumerate(new)})
    for result, outcome in zip(EarlierWork(baseline, known).compare(documents), outcomes, strict=True):
        assert outcome in (result.reason or result.standing)


def test_a_table_s_student_ids_tell_namesakes_apart(baseline, tmp_path):
    def table(seed):
        rows = [{"name": "Bo Li", "student_id": writer, "text": essay(writer, seed)} for writer in (1, 2)]
        return list(read_documents(write_json_lines(tmp_path / "a.jsonl", rows)))

    assert [each.standing for each in EarlierWork(baseline, table(0)).compare(table(1))] == ["not_unusual"] * 2


def test_a_class_that_all_moved_raises_the_threshold(baseline):
    work = EarlierWork(baseline, [Document(n, essay(n, 0), f"S{n}") for n in range(8)])
    moved = [Document(n, essay(n + 50, 1), f"S{n}") for n in range(8)]
    assert {each.standing for each in work.compare(moved[:7])} == {"unlike"}
    assert sum(each.standing == "unlike" for each in work.compare(moved)) <= 2
    one = [moved[0], *(Document(n, essay(n, 1), f"S{n}") for n in range(1, 8))]
    assert [each.standing for each in work.compare(one)] == ["unlike", *["not_unusual"] * 7]


def test_unreadable_earlier_work_is_an_error(baseline):
    with pytest.raises(LusrError, match=r"old\.zip: Damaged"):
        EarlierWork(baseline, [Document("old.zip", reason="Damaged.")])


def test_reports_give_the_comparison_and_its_error_rates(baseline, tiny_detector, tmp_path):
    known = [Document(f"<b>{name}.txt", essay(n, 0), name) for n, name in enumerate(["Ann", "Bo"])]
    new = [Document(name, essay(n, 1), name) for n, name in ((0, "Ann"), (7, "Bo"), (8, "Cy"))]
    check = ClassCheck(tiny_detector, new, earlier=EarlierWork(baseline, known))
    list(check.run())
    write_reports(check.results, tmp_path)
    rows = list(csv.DictReader((tmp_path / "class.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["Earlier work"] for row in rows] == ["Not unusual", "Unlike earlier work", "Not compared"]
    page = (tmp_path / "students" / rows[1]["Report"]).read_text()
    for fact in ("no flag", "7% of their own texts, 82% of machine", "&lt;b&gt;Bo.txt", baseline.calibration.hash):
        assert fact in page
    assert "Ann" not in page
    assert "<b>1 of 2</b>" in (tmp_path / "class.html").read_text()
    write_reports(check.results.without_names(), tmp_path)
    assert not any("Bo.txt" in path.read_text() for path in tmp_path.rglob("*.*"))


def test_match_compares_a_writer_and_a_class_alike_with_the_shipped_baseline(lusr, tmp_path):
    texts = {"known": essay(1, 0), "own": essay(1, 1), "other": prose("machine", 1, 12)}
    known, own, other = (
        write_json_lines(tmp_path / f"{name}.jsonl", [{"author": "Al", "student id": 1, "text": text}])
        for name, text in texts.items()
    )
    alone = lusr("match", own, other, "--support", f"Al={known}", "--writer", "Al", "--json")
    first, second = (row["baseline"] for row in alone.rows)
    assert first["standing"] == "not_unusual"
    assert second["distance"] > first["distance"]
    assert "on adult writers" in alone.err
    in_class = lusr("match", own, other, "--earlier", known, "--json")
    assert [row["baseline"] for row in in_class.rows] == [first, second]
    assert alone.rows[0]["nearest"] == "Al"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "--support NAME=PATH, or"),
        (["--support", "a=b", "--writer", "c"], "name of a --support set: a"),
        (["--earlier", "b", "--writer", "c"], "one of them"),
    ],
)
def test_match_says_what_it_needs(lusr, options, cause):
    assert cause in lusr("match", "a.txt", *options).err


def test_a_baseline_of_the_first_release_keeps_its_weights_and_its_habits(baseline, tmp_path):
    text, hashes = "abab", HashingVectorizer(analyzer="char", ngram_range=(2, 2)).transform(["ab", "ba"]).indices
    write_arrays(
        tmp_path / "habits.safetensors",
        {"runs": hashes, "mean": np.zeros(2), "spread": np.ones(2), "drift": np.zeros((1, 2))},
    )
    old = LetterHabits.load(tmp_path / "habits.safetensors")
    assert old.encode([text])[0] == pytest.approx(np.sqrt([2 / 3, 1 / 3]))
    bound = {"style_weights_hash": "60243180b10420b5", "habits_hash": old.hash}
    baseline.calibration.model_copy(update=bound).save(tmp_path / "calibration.json")
    with pytest.raises(LusrError, match="other style weights"):
        WriterBaseline.from_pretrained(tmp_path)


def test_a_likeness_counts_for_less_in_a_common_style(baseline):
    cohort = Cohort(np.array([[1.0, 0]] * 50), np.zeros(2), np.eye(2), np.zeros(2), NO_AXES)
    words = np.array([400, 400])
    calibration = baseline.calibration.model_copy(update={"cohort_hash": cohort.hash, "style_share": 0.5})
    judge = WriterBaseline(baseline.encoder, baseline.habits, calibration, cohort)
    common, rare = np.array([[1.0, 0]] * 2), np.array([[0, 1.0]] * 2)
    found = [judge.distance(style, rare, words) for style in (common, rare)]
    assert found == pytest.approx(calibration.scale.distances(np.array([0.5, 1]), np.array([words, words])))
    with pytest.raises(LusrError, match="cohort is not the one"):
        WriterBaseline(baseline.encoder, baseline.habits, calibration, replace(cohort, vectors=rare))


def test_writers_are_compared_in_the_cohort_s_projection_less_the_drift_toward_machines(baseline):
    """The texts differ only on the second axis, which the projection drops and which leads toward machines."""
    cohort = Cohort(np.array([[0.0, 1]] * 50), np.zeros(2), np.diag([1.0, 0]), np.array([0, 0.1]), NO_AXES)
    words = np.array([400, 400])
    calibration = baseline.calibration.model_copy(update={"cohort_hash": cohort.hash, "style_share": 1})
    judge = WriterBaseline(baseline.encoder, baseline.habits, calibration, cohort)
    style = np.array([[0.6, 0.8], [0.6, -0.8]])
    assert [judge.distance(style, style, words)] == pytest.approx(
        calibration.scale.distances(np.array([1 - 0.1 * 1.6]), words[None])
    )


def test_two_strangers_are_not_alike_for_being_typical_of_one_genre(baseline):
    """The genres lie along the first axis. Without it, the texts' cosine falls from 0.64 to 0."""
    genres = [np.array([[side, 0.3, 0], [side, -0.3, 0]]) for side in (0.9, -0.9)]
    cohort = Cohort(np.array([[0.0, 1]] * 50), np.zeros(2), np.eye(2), np.zeros(2), genre_axes(genres, 1))
    calibration = baseline.calibration.model_copy(update={"cohort_hash": cohort.hash, "style_share": 0})
    judge, words = WriterBaseline(baseline.encoder, baseline.habits, calibration, cohort), np.array([400, 400])
    strangers, one_writer = np.array([[0.8, 0.6, 0], [0.8, 0, 0.6]]), np.array([[0.8, 0.6, 0], [-0.8, 0.6, 0]])
    assert [judge.distance(np.eye(2), habits, words) for habits in (strangers, one_writer)] == pytest.approx(
        calibration.scale.distances(np.array([0, 1]), np.array([words, words]))
    )
