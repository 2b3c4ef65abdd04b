import json
from pathlib import Path

import pytest
import torch

from lusr_core.datasets.corpus import read_corpus
from tests.synthetic import rows, write_json_lines
from trainers.data.pairs import read_pairs
from trainers.paraphrasing.generation import Generated, Generator, Sampling
from trainers.paraphrasing.paraphraser import Paraphraser
from trainers.paraphrasing.recipe import read_paraphrase_recipe
from trainers.paraphrasing.screening import reason_to_drop, tidy

RECIPES = Path(__file__).parents[2] / "trainers/paper/paraphrasers"
TEXT = "The bus was late again, so we walked to the library in the rain."


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("Since the bus was delayed once more, we went to the library on foot.", None),
        ("the bus was late again so we walked to the library in the rain", "copy"),
        (f"{TEXT} I hope that you like it.", "copy"),
        ("I'm sorry, but I can't help with the bus to the library in the rain.", "refusal"),
        ("Penguins mostly eat krill, squid and small fish near their colonies.", "unrelated"),
        ("Late bus.", "wrong length"),
        ("", "wrong length"),
    ],
)
def test_what_is_dropped(answer, reason):
    assert reason_to_drop(TEXT, answer) == reason


def test_a_writer_s_own_refusal_and_introduction_are_kept():
    assert reason_to_drop("Sorry, I can't help you move on Friday.", "I cannot help with the move this Friday.") is None
    assert tidy('Sure! Here is the rewritten text:\n\n"We walked."', TEXT) == "We walked."
    assert tidy("My version of events: we walked.", "My version: we went on foot.").startswith("My version")


@pytest.fixture
def scripted(monkeypatch):
    """Answers that depend on the seed, among them one of each kind that must be dropped."""
    batches = []

    def paraphrase(self, texts, seed):
        batches.append(texts)
        answers = [(text, " ".join(reversed(text.split())) + f" {seed}") for text in texts]
        return [
            [*(Generated(each, True) for each in (good, good, text, "I cannot help.")), Generated(good + " and", False)]
            for text, good in answers
        ]

    monkeypatch.setattr(Paraphraser, "paraphrase", paraphrase)
    return batches


@pytest.fixture
def paraphrase(lusr, tiny_llama, tmp_path):
    corpus = write_json_lines(tmp_path / "corpus.jsonl", [*rows(10, sentences=2), {"id": "bare"}])
    return lambda out, *more: lusr("paraphrase", corpus, "--out", tmp_path / out, "--model", tiny_llama, *more)


def test_pairs_are_of_human_texts_and_attacks_of_machine_ones(paraphrase, scripted, tmp_path):
    ran = paraphrase("pairs.jsonl")
    assert "10 paraphrases of 10 texts. Dropped: repeat 10, copy 10, refusal 10, cut off 10" in ran.err
    assert "Left out bare" in ran.err
    assert [pair.text for pair in read_pairs([tmp_path / "pairs.jsonl"])] == [r["text"] for r in rows(10, 0, 2)[::2]]
    paraphrase("attacks.jsonl", "--attack")
    first = read_corpus([tmp_path / "attacks.jsonl"])[0]
    assert (first.label, first.variant, first.generator, first.group) == ("machine", "paraphrased", "g0", "machine-0")


def test_an_interrupted_run_neither_loses_nor_repeats(paraphrase, scripted, tmp_path):
    paraphrase("whole.jsonl")
    paraphrase("resumed.jsonl", "--limit", 4)
    with (tmp_path / "resumed.jsonl").open("a") as file:
        file.write('{"id": "half a li')
    scripted.clear()
    paraphrase("resumed.jsonl")
    assert [len(batch) for batch in scripted] == [4, 2]
    assert (tmp_path / "resumed.jsonl").read_text() == (tmp_path / "whole.jsonl").read_text()


@pytest.mark.parametrize("edit", [lambda rows: rows + '{"id": "mine"}\n', lambda rows: rows.replace(" ", "  ", 1)])
def test_a_row_that_someone_added_or_edited_is_not_cut_off(paraphrase, scripted, tmp_path, edit):
    paraphrase("out.jsonl", "--limit", 4)
    (out := tmp_path / "out.jsonl").write_text(edited := edit(out.read_text()))
    assert "has been changed" in paraphrase("out.jsonl").err
    assert out.read_text() == edited


def test_whole_rows_of_an_interrupted_batch_are_not_taken_for_an_edit(paraphrase, scripted, tmp_path, monkeypatch):
    def stop(file, lines):
        file.write(lines)
        raise KeyboardInterrupt

    paraphrase("whole.jsonl")
    with monkeypatch.context() as patch:
        patch.setattr("trainers.paraphrasing.job.append_lines", stop)
        paraphrase("resumed.jsonl")
    assert (tmp_path / "resumed.jsonl").read_text().endswith("\n")
    assert paraphrase("resumed.jsonl").code == 0
    assert (tmp_path / "resumed.jsonl").read_text() == (tmp_path / "whole.jsonl").read_text()


def test_other_work_is_never_overwritten(paraphrase, scripted, tmp_path):
    paraphrase("out.jsonl")
    before = {name: (tmp_path / name).read_text() for name in ("out.jsonl", "corpus.jsonl")}
    assert "other settings" in paraphrase("out.jsonl", "--count", 2).err
    assert "is no run" in paraphrase("corpus.jsonl").err
    assert {name: (tmp_path / name).read_text() for name in before} == before
    write_json_lines(tmp_path / "corpus.jsonl", rows(10, first_seed=50))
    assert "other settings or texts" in paraphrase("out.jsonl").err
    assert "prompt" in paraphrase("new.jsonl", "--prompt", "No place for it").err


@pytest.mark.parametrize("recipe", sorted(RECIPES.glob("*.toml")), ids=lambda path: path.stem)
def test_each_paper_recipe_runs_with_a_stand_in(recipe, lusr, tiny_llama, tiny_t5, tmp_path):
    model, count = (tiny_t5, 1) if recipe.stem == "dipper" else (tiny_llama, 5)
    (tmp_path / "small.toml").write_text(f"extends = '{recipe}'\nmodel = '{model}'\ntokenizer = '{model}'")
    corpus = write_json_lines(tmp_path / "corpus.jsonl", rows(2, sentences=1))
    assert lusr("paraphrase", corpus, "--recipe", tmp_path / "small.toml", "--out", tmp_path / "out.jsonl").code == 0
    progress = json.loads((tmp_path / "out.jsonl.progress").read_text())
    assert progress["kept"] + sum(progress["dropped"].values()) == 2 * count


def test_dipper_gets_its_codes_and_its_own_words_as_context(tiny_t5, monkeypatch):
    asked = []
    monkeypatch.setattr(Generator, "answer", lambda _, new, *rest: asked.extend(new) or [[Generated("New.", True)]])
    recipe = read_paraphrase_recipe(RECIPES / "dipper.toml", model=str(tiny_t5), tokenizer=str(tiny_t5))
    assert Paraphraser(recipe).paraphrase(["We ate. We ran. We sat. We left."], 0) == [[Generated("New. New.", True)]]
    assert asked == [
        "lexical = 80, order = 100 <sent> We ate. We ran. We sat. </sent>",
        "lexical = 80, order = 100 New. <sent> We left. </sent>",
    ]


def test_sampling_is_seeded_and_padding_does_not_change_an_answer(tiny_llama):
    generator = Generator(str(tiny_llama), torch.device("cpu"))
    first, again, other = (generator.answer([TEXT], 2, 8, Sampling(seed=seed)) for seed in (1, 1, 2))
    assert first == again != other
    greedy = Sampling(top_p=1e-6)
    assert generator.answer(["A dog.", TEXT], 1, 8, greedy)[0] == generator.answer(["A dog."], 1, 8, greedy)[0]
