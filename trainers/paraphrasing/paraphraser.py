"""Ask an instruction model, or DIPPER, for paraphrases."""

from collections.abc import Sequence

from lusr_core.models.torch.hardware import pick_device
from lusr_core.text.sentences import split_sentences

from .generation import Generated, Generator, Sampling
from .recipe import DipperSettings, ParaphraseRecipe

_SPARE_TOKENS = 24


class Paraphraser:
    def __init__(self, recipe: ParaphraseRecipe, device: str | None = None) -> None:
        self.recipe = recipe
        self.generator = Generator(recipe.model, pick_device(device), recipe.tokenizer)

    def paraphrase(self, texts: Sequence[str], seed: int) -> list[list[Generated]]:
        """The recipe's number of answers for each text."""
        sampling = Sampling(self.recipe.top_p, self.recipe.temperature, seed)
        if self.recipe.dipper:
            return self._with_dipper(texts, self.recipe.dipper, sampling)
        requests = [self.recipe.prompt.replace("{text}", text) for text in texts]
        return self.generator.answer(requests, self.recipe.count, self._token_limit(texts), sampling)

    def _with_dipper(self, texts: Sequence[str], settings: DipperSettings, sampling: Sampling) -> list[list[Generated]]:
        """A few sentences at a time, each with the paraphrase so far as its context."""
        count = self.recipe.count
        spans = [_sentence_groups(text, settings.sentences) for text in texts for _ in range(count)]
        written = [Generated("", finished=True)] * len(spans)
        for turn in range(max(map(len, spans))):
            active = [index for index, groups in enumerate(spans) if turn < len(groups)]
            requests = [dipper_request(spans[index][turn], written[index].text, settings) for index in active]
            limit = self._token_limit([spans[index][turn] for index in active])
            for index, (answer,) in zip(active, self.generator.answer(requests, 1, limit, sampling), strict=True):
                before = written[index]
                written[index] = Generated(f"{before.text} {answer.text}".strip(), before.finished and answer.finished)
        return [written[start : start + count] for start in range(0, len(written), count)]

    def _token_limit(self, texts: Sequence[str]) -> int:
        return 3 * max(map(self.generator.count_tokens, texts)) // 2 + _SPARE_TOKENS


def dipper_request(span: str, context: str, settings: DipperSettings) -> str:
    """The model's codes state similarity, which is 100 less the diversity that papers quote."""
    codes = f"lexical = {100 - settings.lexical_diversity}, order = {100 - settings.order_diversity}"
    return " ".join(f"{codes} {context} <sent> {span} </sent>".split())


def _sentence_groups(text: str, size: int) -> list[str]:
    sentences = [text[start:end] for start, end in split_sentences(text)]
    return [" ".join(sentences[start : start + size]) for start in range(0, len(sentences), size)]
