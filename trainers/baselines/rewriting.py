"""Detectors that have a model rewrite or continue the text. They are slow, and read only its opening."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import torch

from lusr_core.errors import InputError
from lusr_core.text.windows import first_words

from ..paraphrasing.generation import Generator, Sampling
from .token_statistics import LEAST_LOG_RANK, TokenReader

_WORDS = 200
_SAMPLES = 10
_SPAN_WORDS = 2
_MASKED_SHARE = 0.15
_SENTINEL = re.compile(r"<extra_id_(\d+)>")


def mask_spans(words: Sequence[str], generator: random.Random) -> tuple[str, list[str]]:
    """The text with T5's sentinels in place of spans that do not touch, and the words that they replace."""
    count = max(1, round(_MASKED_SHARE * len(words) / _SPAN_WORDS))
    starts = sorted(generator.sample(range(len(words) - count * _SPAN_WORDS + 1), count))
    masked, spans = list(words), []
    for number, start in enumerate(starts):
        place = start + number  # earlier spans have shrunk to one word each, and a word is kept after each
        spans.append(" ".join(masked[place : place + _SPAN_WORDS]))
        masked[place : place + _SPAN_WORDS] = [f"<extra_id_{number}>"]
    return " ".join(masked), spans


def fill_spans(masked: str, spans: Sequence[str], answer: str) -> str:
    """A span that the answer leaves out keeps its own words."""
    parts = _SENTINEL.split(re.sub(r"<pad>|</s>|<unk>", "", answer))
    fills = {int(number): fill.strip() for number, fill in zip(parts[1::2], parts[2::2], strict=True)}
    return _SENTINEL.sub(lambda match: fills.get(int(match[1])) or spans[int(match[1])], masked)


@dataclass(frozen=True)
class PerturbedRank:
    """NPR (Su et al. 2023): the mean log rank of slightly changed copies, over the text's own."""

    reader: TokenReader
    filler: Generator

    def score(self, texts: Sequence[str]) -> list[float]:
        return [self._score(first_words(text, _WORDS)) for text in texts]

    def _score(self, text: str) -> float:
        changed = fmean(self.reader.read(copy).mean_log_rank for copy in self.perturb(text))
        return changed / max(self.reader.read(text).mean_log_rank, LEAST_LOG_RANK)

    def perturb(self, text: str) -> list[str]:
        generator = random.Random(0)
        masked = [mask_spans(_SENTINEL.sub("", text).split(), generator) for _ in range(_SAMPLES)]
        inputs = self.filler.tokenizer([each for each, _ in masked], padding=True, return_tensors="pt")
        sequences = self.filler.sample(dict(inputs), Sampling(), max_new_tokens=6 * len(masked[0][1]) + 4).sequences
        answers = self.filler.tokenizer.batch_decode(sequences)
        return [fill_spans(*each, answer) for each, answer in zip(masked, answers, strict=True)]


@dataclass(frozen=True)
class Regeneration:
    """DNA-GPT's white-box score (Yang et al. 2024), by token: the second half's log-likelihood, less new ones'."""

    generator: Generator

    def score(self, texts: Sequence[str]) -> list[float]:
        if not self.generator.continues_its_prompt:
            raise InputError("This detector needs a causal language model.")
        return [self._score(first_words(text, _WORDS)) for text in texts]

    @torch.no_grad()
    def _score(self, text: str) -> float:
        model = self.generator.model
        limit = getattr(model.config, "max_position_embeddings", None)
        ids = self.generator.tokenizer(text, return_tensors="pt")["input_ids"][:, :limit].to(model.device)
        half = ids.shape[1] // 2
        own = _mean_log_likelihood(model(ids[:, :-1]).logits[:, half - 1 :], ids[:, half:])
        prefix = {"input_ids": ids[:, :half], "attention_mask": torch.ones_like(ids[:, :half])}
        length = dict.fromkeys(("min_new_tokens", "max_new_tokens"), ids.shape[1] - half)
        new = self.generator.sample(
            prefix, Sampling(temperature=0.7), num_return_sequences=_SAMPLES, output_logits=True, **length
        )
        return own - _mean_log_likelihood(torch.stack(new.logits, dim=1), new.sequences[:, half:])


@dataclass(frozen=True)
class Revision:
    """Revise-Detect (Zhu et al. 2023): BARTScore, the mean log-likelihood of the text given a model's revision."""

    reviser: Generator
    judge: Generator

    def score(self, texts: Sequence[str]) -> list[float]:
        if self.judge.continues_its_prompt:
            raise InputError(f"{self.judge.name} cannot judge revisions: that takes an encoder-decoder such as BART.")
        openings = [first_words(text, _WORDS) for text in texts]
        limit = 5 * max(map(self.reviser.count_tokens, openings)) // 4
        requests = [f"Revise the following text:\n\n{text}" for text in openings]
        revisions = self.reviser.answer(requests, 1, limit, Sampling(temperature=0.7))
        return [self._similarity(revised.text, text) for (revised,), text in zip(revisions, openings, strict=True)]

    @torch.no_grad()
    def _similarity(self, revised: str, text: str) -> float:
        source, target = (
            self.judge.tokenizer(each, truncation=True, return_tensors="pt")["input_ids"].to(self.judge.model.device)
            for each in (revised, text)
        )
        return -self.judge.model(input_ids=source, labels=target).loss.item()


def _mean_log_likelihood(logits: torch.Tensor, tokens: torch.Tensor) -> float:
    return logits.float().log_softmax(dim=2).gather(2, tokens[..., None]).mean().item()
