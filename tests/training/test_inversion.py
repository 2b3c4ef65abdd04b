import json

import pytest
import torch
from safetensors.torch import load_file

from lusr_core import LusrError, StyleEncoder
from lusr_core.models.torch.adapters import halve_frozen_weights
from tests.training.runs import in_two_processes, log, tensors
from trainers.methods.decoder import Decoder
from trainers.methods.inversion import InversionNetwork
from trainers.settings.recipe import InversionLoss, read_recipe
from trainers.train import train_recipe

VOICES = """
[voices]
train = ["train"]
validation = ["validation"]
cells = 2
passage_words = [11, 22]
[loss]
paraphrase_weight = 0.5
voice_weight = 1.0
machine_weight = 0.5
"""


@pytest.fixture
def recipe(tmp_path, tiny_backbone, tiny_llama, tiny_sbert):
    def write(semantic="frozen", adapter=True, more="", **training):
        settings = {"steps": 4, "batch_size": 8, "learning_rate": 0.01, "centre_windows": 16, "validation_batches": 2}
        lines = [
            'method = "inversion"\n[model]\ndecoder_adapter = { rank = 4, alpha = 8 }',
            "adapter = { rank = 2, alpha = 4 }" if adapter else "",
            f"encoder = '{tiny_backbone}'\ndecoder = '{tiny_llama}'\nsemantic_encoder = '{tiny_sbert}'",
            f'semantic = "{semantic}"\n[data]\ntrain = "pairs"\nvalidation = "held_out_pairs"',
            '[training]\nprecision = "fp32"',
            *(f"{name} = {json.dumps(value)}" for name, value in (settings | training).items()),
            more,
        ]
        (tmp_path / "recipe.toml").write_text("\n".join(lines))
        return tmp_path / "recipe.toml"

    return write


@pytest.fixture
def train(recipe, corpus, tmp_path):
    def run(name="run", stop_at=None, **settings):
        train_recipe(read_recipe(recipe(**settings)), corpus, tmp_path / name, device="cpu", stop_at=stop_at)
        return tmp_path / name

    return run


def semantic_changes(run, original):
    """The names of the semantic encoder's tensors that the checkpoint has changed or added."""
    (checkpoint,) = run.glob("checkpoint-*/pytorch_model.bin")
    before = load_file(original / "model.safetensors")
    after = {
        name.partition(".0.model.")[2]: value for name, value in torch.load(checkpoint).items() if "semantic" in name
    }
    assert len(after) >= len(before)
    return [name for name, value in after.items() if name not in before or not torch.equal(value, before[name])]


def test_shuffling_the_style_vectors_raises_the_held_out_loss(train):
    run = train(semantic="none", steps=120, validate_every=120, validation_batches=10)
    last = log(run)[-1]
    assert last["shuffled_loss"] - last["inversion_loss"] > 4 * last["shuffle_gap_error"] > 0
    assert last["validation_loss"] == last["inversion_loss"] < log(run)[0]["loss"]


@pytest.mark.parametrize("adapter", [True, False])
def test_the_style_encoder_learns_and_the_semantic_encoder_never_changes(train, adapter, tiny_sbert, tiny_backbone):
    run = train(adapter=adapter)
    assert semantic_changes(run, tiny_sbert) == []
    before, after = (StyleEncoder.from_pretrained(each).encode("A dog.") for each in (tiny_backbone, run / "weights"))
    assert abs(before - after).max() > 1e-3


def test_a_centred_style_vector_cannot_serve_as_a_prompt(tiny_backbone):
    """Whatever the encoder adds to every text's vector alike, the decoder does not see."""
    network = InversionNetwork(StyleEncoder.from_pretrained(tiny_backbone), None, InversionLoss(), centre=True)
    pooled = torch.eye(4, 16)
    torch.testing.assert_close(network.for_decoder(pooled + 50), network.for_decoder(pooled))
    assert network.for_decoder(pooled + 50).mean(dim=0).norm() < 1e-5


def test_a_trainable_semantic_encoder_does_change(train, tiny_sbert):
    assert semantic_changes(train(semantic="trainable", adapter=False), tiny_sbert)


def test_the_loss_is_on_the_original_s_tokens_alone(recipe):
    """Against transformers' own loss on a sequence laid out by hand. The longer second pair makes the first padded."""
    decoder = Decoder(read_recipe(recipe()).model, style_dimensions=16, checkpointing=False).eval()
    texts, paraphrases = ["The old dog.", "The wet crow lost a coat by the road."], ["A hound.", "A bird lost clothes."]
    style = torch.randn(2, 16, generator=torch.Generator().manual_seed(0))
    given, wanted = (decoder.tokenizer.encode(each[0], add_special_tokens=False) for each in (paraphrases, texts))
    table = decoder.model.get_input_embeddings().weight
    vectors = [decoder.project_style(style[:1]), decoder.project_meaning(decoder.semantic(texts[:1]))]
    inputs = torch.cat([table[[0]], *vectors, table[[*given, 2, *wanted, 2]]])
    labels = torch.tensor([-100] * (4 + len(given)) + [*wanted, 2])
    expected = decoder.model(inputs_embeds=inputs[None], labels=labels[None]).loss
    mean, count = decoder(style, texts, paraphrases)[:, 0].tolist()
    assert (mean, count) == (pytest.approx(expected.item(), rel=1e-4), len(wanted) + 1)


def test_a_run_with_every_term_resumes_exactly(train):
    whole = train("whole", more=VOICES)
    train("resumed", more=VOICES, stop_at=2)
    assert log(train("resumed", more=VOICES)) == log(whole)
    assert log(whole)[-1]["validation_loss"] > log(whole)[-1]["inversion_loss"]
    torch.testing.assert_close(tensors(whole.with_name("resumed")), tensors(whole), rtol=0, atol=0)


def test_two_processes_train_every_part(recipe, corpus, tmp_path):
    """Training on several processes fails at the second step if any trainable weight got no gradient."""
    path = recipe(semantic="trainable", adapter=False, more=VOICES, gradient_checkpointing=True, accumulation=2)
    in_two_processes("train", path, "--data", corpus, "--out", tmp_path / "two")
    assert log(tmp_path / "two")[-1]["loss"] < log(tmp_path / "two")[0]["loss"]


def test_voice_terms_need_voices(train):
    with pytest.raises(LusrError, match="need each other"):
        train(more="[loss]\nvoice_weight = 1.0")


def test_the_cheap_step_gives_nearly_the_exact_loss_and_gradient(recipe):
    torch.manual_seed(0)
    settings = read_recipe(recipe()).model.model_copy(update={"dropout": 0})
    decoder, style = Decoder(settings, 16, checkpointing=False).train(), torch.randn(2, 16, requires_grad=True)

    def step():
        loss = decoder(style, ["The dog found a boat.", "A crow."], ["It happened.", "So it went."])[0].sum()
        return loss.item(), torch.autograd.grad(loss, style)[0].flatten()

    exact = step()
    decoder.sampled_vocabulary = 150
    halve_frozen_weights(decoder)
    with torch.autocast("cpu", torch.bfloat16):
        cheap = step()
    assert exact[0] != cheap[0] == pytest.approx(exact[0], rel=0.01)
    assert torch.cosine_similarity(exact[1], cheap[1], dim=0) > 0.95
