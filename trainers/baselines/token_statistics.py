"""Detectors that read a language model's predictions. Each is signed so that higher is more machine-like."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Self

import torch

from lusr_core.errors import InputError

from ..paraphrasing.generation import Generator

_CHUNK_TOKENS = 512
_REMEMBERED_TEXTS = 10_000
# Where every token is the model's first choice the mean log rank is 0, and it divides two scores.
LEAST_LOG_RANK = 1e-3


@dataclass(frozen=True)
class TokenStatistics:
    """One value for each token after the first, under a scoring model and a reference model, which may be the same."""

    log_likelihood: torch.Tensor
    rank: torch.Tensor
    expected: torch.Tensor
    """The mean log-likelihood of a token drawn from the reference model."""
    variance: torch.Tensor

    @classmethod
    def of(cls, tokens: torch.Tensor, logits: torch.Tensor, reference_logits: torch.Tensor) -> Self:
        log_chances, reference = logits.float().log_softmax(dim=1), reference_logits.float().softmax(dim=1)
        observed = log_chances.gather(1, tokens[:, None])
        weighted = reference * log_chances
        expected = weighted.sum(dim=1)
        variance = (weighted * log_chances).sum(dim=1) - expected.square()
        return cls(observed[:, 0], 1 + (log_chances > observed).sum(dim=1).float(), expected, variance)

    @property
    def mean_log_rank(self) -> float:
        return self.rank.log().mean().item()


def entropy(tokens: TokenStatistics) -> float:
    return tokens.expected.mean().item()


def rank(tokens: TokenStatistics) -> float:
    return -tokens.rank.mean().item()


def log_rank(tokens: TokenStatistics) -> float:
    return -tokens.mean_log_rank


def likelihood_rank_ratio(tokens: TokenStatistics) -> float:
    """LRR (Su et al. 2023)."""
    return -tokens.log_likelihood.mean().item() / max(tokens.mean_log_rank, LEAST_LOG_RANK)


def curvature(tokens: TokenStatistics) -> float:
    """Fast-DetectGPT's analytic conditional probability curvature (Bao et al. 2024)."""
    return ((tokens.log_likelihood - tokens.expected).sum() / tokens.variance.sum().sqrt()).item()


def binoculars(tokens: TokenStatistics) -> float:
    """Log-perplexity over cross-perplexity (Hans et al. 2024). The reference observes, and the scorer performs."""
    return -(tokens.log_likelihood.mean() / tokens.expected.mean()).item()


class TokenReader:
    """Reads every token of a text, and remembers the result: several detectors share one reading."""

    def __init__(self, scorer: Generator, reference: Generator) -> None:
        if not (scorer.continues_its_prompt and reference.continues_its_prompt):
            raise InputError("This detector needs causal language models.")
        if scorer.tokenizer.get_vocab() != reference.tokenizer.get_vocab():
            raise InputError(f"{scorer.name} and {reference.name} must have the same vocabulary.")
        self.scorer, self.reference = scorer, reference
        self._remembered: dict[str, TokenStatistics] = {}

    def remembered(self, text: str) -> TokenStatistics:
        if len(self._remembered) > _REMEMBERED_TEXTS:
            self._remembered.clear()
        if text not in self._remembered:
            self._remembered[text] = self.read(text)
        return self._remembered[text]

    def read(self, text: str) -> TokenStatistics:
        chunks = list(self._chunks(text))
        return TokenStatistics(
            *(torch.cat([getattr(chunk, field.name) for chunk in chunks]).cpu() for field in fields(TokenStatistics))
        )

    @torch.no_grad()
    def _chunks(self, text: str) -> Iterator[TokenStatistics]:
        ids = self.scorer.tokenizer(text, split_special_tokens=True, verbose=False)["input_ids"]
        size = min(_CHUNK_TOKENS, getattr(self.scorer.model.config, "max_position_embeddings", _CHUNK_TOKENS))
        for start in range(0, len(ids) - 1, size):
            chunk = torch.tensor(ids[start : start + size + 1], device=self.scorer.model.device)
            logits = self.scorer.model(chunk[None, :-1]).logits[0]
            other = logits if self.reference is self.scorer else self.reference.model(chunk[None, :-1]).logits[0]
            shared = min(logits.shape[1], other.shape[1])  # models pad their vocabularies differently
            yield TokenStatistics.of(chunk[1:], logits[:, :shared], other[:, :shared])


@dataclass(frozen=True)
class StatisticScorer:
    reader: TokenReader
    statistic: Callable[[TokenStatistics], float]

    def score(self, texts: Sequence[str]) -> list[float]:
        return [self.statistic(self.reader.remembered(text)) for text in texts]
