import json
import os
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from accelerate.state import AcceleratorState
from hypothesis import settings
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import PreTrainedTokenizerFast, RobertaConfig, RobertaModel

from lusr_core import StyleChangeDetector, ZeroShotDetector
from lusr_core.cli.main import main
from lusr_core.models.cache import CACHE_VARIABLE
from lusr_core.models.config import PRECISION_VARIABLE
from tests import stand_ins
from tests.server import serving, without_extras
from tests.synthetic import ESSAY, pairs, pan_documents, prose, recipe_text, rows, twins, write_json_lines
from trainers.methods.deepsvdd import train_detector
from trainers.settings.recipe import read_recipe
from trainers.train import train_recipe

settings.register_profile("seeded", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """The workers and the commands that they start inherit one cache, which is not the user's."""
    if not hasattr(config, "workerinput"):
        cache = tempfile.TemporaryDirectory(prefix="lusr-cache-")
        config.add_cleanup(cache.cleanup)
        os.environ[CACHE_VARIABLE] = cache.name
        os.environ["XDG_STATE_HOME"] = os.path.join(cache.name, "state")
        os.environ.pop(PRECISION_VARIABLE, None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests go to one worker, and so do all that share the app, so that slow fixtures are built once."""
    for item in items:
        group = "app" if "app_url" in item.fixturenames else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(autouse=True)
def _fresh_accelerator():
    """accelerate keeps one state a process, and refuses a second precision."""
    AcceleratorState._reset_state(reset_partial_state=True)


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the corpora in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def tiny_backbone(tmp_path_factory):
    """A random two-layer RoBERTa that reads at most 128 tokens."""
    folder = tmp_path_factory.mktemp("backbone")
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=700, special_tokens=["<s>", "<pad>", "</s>"], initial_alphabet=pre_tokenizers.ByteLevel.alphabet()
    )
    tokenizer.train_from_iterator([ESSAY, *(row["text"] for row in rows(20))], trainer)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, bos_token="<s>", pad_token="<pad>", eos_token="</s>"
    ).save_pretrained(folder)
    torch.manual_seed(0)
    config = RobertaConfig(
        vocab_size=700,
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=130,
    )
    model = RobertaModel(config)
    model.embeddings.word_embeddings.weight.data *= 20  # words must outweigh positions for a few steps to learn them
    model.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_llama(tmp_path_factory, tiny_backbone):
    return stand_ins.llama(tiny_backbone, tmp_path_factory.mktemp("llama"))


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory, tiny_backbone):
    return stand_ins.t5(tiny_backbone, tmp_path_factory.mktemp("t5"))


@pytest.fixture(scope="session")
def tiny_sbert(tmp_path_factory, tiny_backbone):
    return stand_ins.sentence_encoder(tiny_backbone, tmp_path_factory.mktemp("sbert"))


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    write_json_lines(folder / "train.jsonl", rows(40))
    write_json_lines(folder / "validation.jsonl", rows(10, first_seed=100))
    write_json_lines(folder / "pairs.jsonl", pairs(200))
    write_json_lines(folder / "held_out_pairs.jsonl", pairs(60, first_seed=1000))
    for split, count, first in (("train", 80, 0), ("validation", 20, 100), ("test", 40, 200)):
        (folder / "pan25" / split).mkdir(parents=True)
        for number, level in enumerate(["easy", "medium", "hard"]):
            write_json_lines(folder / f"pan25/{split}/{level}.jsonl", pan_documents(count, 1000 * number + first))
        write_json_lines(folder / f"twins-{split}.jsonl", twins(count // 2, first))
    authors = [{"author": f"a{seed % 8}", "text": prose(["human", "machine"][seed % 2], seed, 8)} for seed in range(24)]
    write_json_lines(folder / "authors.jsonl", authors)
    return folder


@pytest.fixture(scope="session")
def change_recipe(tmp_path_factory, tiny_backbone):
    path = tmp_path_factory.mktemp("change") / "recipe.toml"
    path.write_text(
        f"method = 'change'\n[model]\nencoder = '{tiny_backbone}'\nwidth = 16\ndropout = 0.1\n"
        f"cache = '{path.parent / 'cache'}'\n"
        "[data]\ntrain = 'pan25/train'\nvalidation = 'pan25/validation'\n"
        "[prose]\ntrain = 'twins-train'\nvalidation = 'twins-validation'\nauthors = ['authors']\n"
        f"semantic_encoder = 'encoder:{tiny_backbone}'\nvalidation_share = 1\n"
        "[training]\nsteps = 120\nbatch_size = 12\nlearning_rate = 0.01\nprecision = 'fp32'\n"
        "centre_windows = 16\nvalidation_batches = 2\nvalidate_every = 60"
    )
    return path


@pytest.fixture(scope="session")
def tiny_change_weights(change_recipe, corpus):
    """A trained and calibrated style-change model on the tiny backbone."""
    run = change_recipe.parent / "run"
    AcceleratorState._reset_state(reset_partial_state=True)
    train_recipe(read_recipe(change_recipe), corpus, run, device="cpu")
    detector = StyleChangeDetector.from_pretrained(run / "weights", device="cpu", precision="fp32")
    detector.calibrate([prose(label, seed, 12) for seed in range(300, 330) for label in ("human", "machine")])
    detector.save_pretrained(run / "weights")
    return run / "weights"


@pytest.fixture(scope="session")
def tiny_weights(tmp_path_factory, tiny_backbone, corpus):
    """A trained and calibrated detector on the tiny backbone."""
    run = tmp_path_factory.mktemp("run")
    (run / "recipe.toml").write_text(recipe_text(tiny_backbone, steps=80, validate_every=40))
    AcceleratorState._reset_state(reset_partial_state=True)
    train_detector(read_recipe(run / "recipe.toml"), corpus, run, device="cpu")
    detector = ZeroShotDetector.from_pretrained(run / "weights", device="cpu", precision="fp32")
    detector.calibrate([prose("human", seed) for seed in range(200, 400)], [prose("machine", 1)])
    detector.save_pretrained(run / "weights")
    return run / "weights"


@pytest.fixture(scope="session")
def sentence_recipes(tmp_path_factory, tiny_backbone, corpus):
    """A folder with ngrams.toml, tagger.toml and fusion.toml, for `corpus`."""
    folder = tmp_path_factory.mktemp("sentences")
    humans = [{"text": prose("human", seed, 6 + seed % 20), "label": "human"} for seed in range(200, 440)]
    write_json_lines(corpus / "references.jsonl", humans)
    data = "[data]\ntrain = ['train']\nvalidation = ['validation']\nolder_generators = ['g0']\n"
    calibration = "[calibration]\nhuman = ['references.jsonl']\n"
    (folder / "ngrams.toml").write_text(
        f"method = 'ngrams'\n{data}{calibration}[model]\nbits = 12\n"
        "experts = [{ family = 'current', smoothing = 1 }, { family = 'older', smoothing = 1 }]"
    )
    (folder / "tagger.toml").write_text(
        f"method = 'tagger'\n{data}[model]\nencoder = '{tiny_backbone}'\nlayers = 1\n"
        "[windows]\ntokens = [24, 48]\nfamilies = { current = 1, older = 1 }\n"
        "[training]\nsteps = 60\nbatch_size = 8\nlearning_rate = 0.01\nprecision = 'fp32'\n"
        "validation_batches = 2\nvalidate_every = 60"
    )
    (folder / "fusion.toml").write_text(
        f"method = 'fusion'\n{data}{calibration}[model]\nngrams = '{folder}/ngrams/weights'\n"
        f"tagger = '{folder}/tagger/weights'\ntagger_shares = {{ current = 0.2, older = 0.2 }}\n"
        "spare_below = 0\nwindows = 30"
    )
    return folder


@pytest.fixture(scope="session")
def tiny_sentence_weights(sentence_recipes, corpus):
    """A fused and calibrated detector, made by the commands that make the shipped one."""
    AcceleratorState._reset_state(reset_partial_state=True)
    for name in ("ngrams", "tagger", "fusion"):
        recipe, out = sentence_recipes / f"{name}.toml", sentence_recipes / name
        with pytest.raises(SystemExit, match=r"^0$"):
            main(["train", str(recipe), "--data", str(corpus), "--out", str(out), "--device", "cpu"])
    return sentence_recipes / "fusion" / "weights"


@pytest.fixture
def tiny_detector(tiny_weights):
    return ZeroShotDetector.from_pretrained(tiny_weights, device="cpu", precision="fp32")


@pytest.fixture(scope="session")
def shipped_detector():
    return ZeroShotDetector.from_pretrained()


@pytest.fixture(scope="session")
def app_url(tmp_path_factory):
    """The app as users start it, with the shipped weights and no extra."""
    environment = without_extras() | {"LUSR_COURSES": str(tmp_path_factory.mktemp("courses"))}
    with serving([sys.executable, "-m", "lusr_core"], env=environment) as url:
        yield url


@pytest.fixture
def lusr(capsys):
    """Run the command in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        printed = [json.loads(line) for line in out.splitlines()] if "--json" in arguments else None
        return SimpleNamespace(code=ended.value.code, out=out, err=err, rows=printed)

    return run
