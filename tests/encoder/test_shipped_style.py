import shutil

import numpy as np
import pytest

from lusr_core import FewShotDetector
from lusr_core.datasets.corpus import read_corpus
from lusr_core.locations import INVERSION_WEIGHTS, RESULTS, STYLE_WEIGHTS
from lusr_core.records.benchmark import Benchmark
from lusr_core.records.training import TrainingRecord, WhiteningRecord
from lusr_core.report.model_card import write_style_card
from trainers.settings.recipe import read_recipe


@pytest.fixture(scope="module")
def matcher():
    return FewShotDetector.from_pretrained()


def test_the_weights_are_small_and_hold_no_pickle():
    files = list(STYLE_WEIGHTS.iterdir())
    assert sum(file.stat().st_size for file in files) < 15e6
    assert {file.suffix for file in files} == {".json", ".md", ".safetensors"}


@pytest.mark.parametrize("folder", [STYLE_WEIGHTS, INVERSION_WEIGHTS])
def test_the_weights_come_from_the_cpu_recipe_and_from_no_m4(folder, pytestconfig):
    training = TrainingRecord.load(folder / "training.json")
    recipe = read_recipe(pytestconfig.rootpath / f"trainers/cpu/{folder.name}.toml")
    assert type(recipe).model_validate(training.recipe).as_record() == recipe.as_record()
    sources = [*training.sources, *WhiteningRecord.load(folder / "whitening.json").sources]
    assert [source for source in sources if "m4" in source.lower()] == []


def test_they_beat_sbert_and_their_untrained_backbone_in_the_record():
    rows = {entry.name: entry.figures["Single target"] for entry in Benchmark.load(RESULTS / "few-shot.json").entries}
    for column, shipped in rows["LUSR (shipped)"].items():
        assert shipped.low > max(rows[other][column].high for other in ("SBERT", "Untrained backbone"))


def test_the_card_is_current(matcher, tmp_path):
    folder = shutil.copytree(STYLE_WEIGHTS, tmp_path / "weights")
    write_style_card(folder, matcher.encoder.weights_hash)
    assert (folder / "README.md").read_bytes() == (STYLE_WEIGHTS / "README.md").read_bytes()


def test_known_machine_essays_are_nearer_to_others_than_to_people_s(matcher, shared_data):
    rows = read_corpus([shared_data / "detect/validation/outfox"])
    machine, human = ([row.text[:600] for row in rows if row.label == label][:13] for label in ("machine", "human"))
    support = [matcher.build_support("machine", machine[:5])]
    near, far = (np.median([each.score for each in matcher.match_many(own[5:], support)]) for own in (machine, human))
    assert near > far + 0.2
