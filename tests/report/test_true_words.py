"""Words, numbers and charts say no more than the evidence does."""

from types import SimpleNamespace

import numpy as np
import pytest

from lusr_core import Detection, FewShotDetector
from lusr_core.attribution.families import FamilyMatch, FamilyPrototypes
from lusr_core.calibration.length_scale import LengthScale
from lusr_core.groups.traits import shared_phrases
from lusr_core.locations import PUNCTUATION_RESULTS
from lusr_core.match.declining import Declining
from lusr_core.match.support import SupportSet, SupportText, pack_vectors
from lusr_core.records.benchmark import Benchmark
from lusr_core.report.attribution import family_html, family_rows, family_welcome_html, ratio_sentence
from lusr_core.report.benchmark_chart import benchmark_chart
from lusr_core.report.html import match_html
from lusr_core.report.wording import cancelled_notice, marked_note, nearest_set
from lusr_core.text.shares import share
from tests.synthetic import ESSAY


def at(cosine):
    return [cosine, (1 - cosine**2) ** 0.5]


def known(name, text="Known words.", vector=(1, 0)):
    texts = [SupportText(id=1, text=text)]
    return SupportSet(name=name, weights_hash="w", texts=texts, packed_vectors=pack_vectors(np.array([vector])))


@pytest.mark.parametrize(
    ("cosine", "typical", "sets", "likeness", "cell", "words"),
    [
        (0.97, 0.6, 1, "clear", "A", "with a clear likeness"),
        (0.55, 0.6, 1, "weak", "A (weak likeness)", "the likeness is weak"),  # above all 100, but not typical of A
        (0.465, 0.4, 1, "weak", "A (weak likeness)", "the likeness is weak"),  # 3 of 100 are as near
        (0.465, 0.4, 2, "ordinary", "None stands out", "does not stand out"),  # and there were two chances
        (-0.03, 0.4, 1, "ordinary", "None stands out", "no sign of a shared writer"),
        (-0.9, 0.4, 1, "ordinary", "None of these", "None of these sets"),
    ],
)
def test_a_match_is_worded_by_how_far_it_stands_out(cosine, typical, sets, likeness, cell, words):
    encoder = SimpleNamespace(weights_hash="w", dimensions=2, device="cpu", encode=lambda *_: np.array([at(cosine)]))
    reference = SimpleNamespace(vectors=np.array([at(hundredths / 100) for hundredths in range(-50, 50)]))
    scale = LengthScale(typical=(typical, 0, 0), log_spread=(0, 0, 0), fewest=(1, 1), most=(9, 9))
    matcher = FewShotDetector(encoder, reference, Declining(weights_hash="w", rate=0.05, scale=scale, threshold=1))
    found = matcher.match(ESSAY, [known("A"), known("B", vector=(0, -1))][:sets])
    assert (found.to_dict()["likeness"], nearest_set(found)) == (likeness, cell)
    assert words in match_html(found)


def test_a_set_s_digest_follows_its_texts_and_not_its_vectors():
    assert known("A").digest == known("A", vector=(0, 1)).digest != known("A", "Other words.").digest


@pytest.mark.parametrize("order", [("People", "GPT", "Claude"), ("GPT", "People", "Claude")])
def test_which_model_never_speaks_of_people(order):
    record = FamilyPrototypes.load().record
    found = FamilyMatch(id=1, score=0.5, nearest=order[0], similarities=dict(zip(order, (1, 0.5, 0), strict=True)))
    shown = f"{family_welcome_html(record)} {family_html(found, record)} {family_rows([found])}"
    assert [word for word in ("people", "person", "human") if word in shown.lower()] == []
    assert ("furthest: GPT, Claude." in shown) == (family_rows([found])[0]["Nearest"] == "GPT") == (order[0] == "GPT")


def test_a_capped_ratio_is_a_bound():
    assert "over 100 times as likely from one author" in ratio_sentence(100)
    assert "over 100 times as likely from two authors" in ratio_sentence(0.01)
    assert "about 43 times as likely from two authors" in ratio_sentence(0.0231)


def test_only_all_is_100_percent_and_only_none_is_0():
    shown = [share(each) for each in (0, 0.0004, 0.004, 0.4, 0.994, 0.999, 0.9999, 1)]
    assert shown == ["0%", "under 0.1%", "0.4%", "40%", "99%", "99.9%", "over 99.9%", "100%"]
    assert share(0.9996, 1) == "over 99.9%"
    assert "holds 99.9% of" in marked_note(Detection(id=1, marked=("one",), marked_share=0.999, words=1000))


def test_a_cancel_says_what_was_not_done():
    assert cancelled_notice(2, 5) == ["Cancelled after 2 of 5 texts. The other 3 were not checked."]
    assert "No text was checked" in cancelled_notice(0, 0)[0]
    assert cancelled_notice(5, 5) == []


def test_a_group_s_phrases_say_something():
    members = [f"{name} for the {name}, the city {name} a rich tapestry" for name in ("Al", "Bo", "Cy")]
    assert shared_phrases(members, ["Nothing alike."]) == ("a rich tapestry",)


def test_a_gain_has_an_axis_of_its_own():
    record = Benchmark.load(PUNCTUATION_RESULTS / "pretraining.json")
    traces = benchmark_chart(record, record.tables[0]).data
    assert min(y for trace in traces if trace.yaxis is None for y in trace.y) > 50
    before, after, gain = (entry.figures[record.tables[0]]["Mean"].value for entry in record.entries)
    assert [y for trace in traces if trace.yaxis == "y2" for y in trace.y] == [gain] == [pytest.approx(after - before)]
