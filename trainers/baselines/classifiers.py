"""Supervised detectors: any hub classifier, our own binary one, and the DeepSVDD detector without its thresholds."""

import re
from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification

from lusr_core.detect.detector import ZeroShotDetector
from lusr_core.errors import InputError
from lusr_core.models.torch.pretrained import load_pretrained
from lusr_core.models.torch.style_encoder import StyleEncoder

from .linear_head import LinearHead

_MAX_TOKENS = 512
_MACHINE_LABEL = re.compile(r"machine|generated|fake|gpt|llm|\bai\b", re.IGNORECASE)


class HubClassifier:
    """The log-odds of the machine label, or a reward model's one output, on the text's first 512 tokens."""

    def __init__(self, name: str, label: str | None, device: torch.device) -> None:
        self.model, self.tokenizer = load_pretrained(name, AutoModelForSequenceClassification, device=device)
        labels = self.model.config.id2label
        found = [
            index
            for index, each in labels.items()
            if (label in (str(index), each) if label else len(labels) == 1 or _MACHINE_LABEL.search(each))
        ]
        if len(found) != 1:
            raise InputError(
                f"Say which label of {name} means machine text, as classifier:{name},LABEL. "
                f"It has: {', '.join(labels.values())}."
            )
        self.machine = found[0]

    @torch.no_grad()
    def score(self, texts: Sequence[str]) -> list[float]:
        return [self._odds(text) for text in texts]

    def _odds(self, text: str) -> float:
        limit = min(_MAX_TOKENS, getattr(self.model.config, "max_position_embeddings", _MAX_TOKENS + 2) - 2)
        inputs = self.tokenizer(text, truncation=True, max_length=limit, return_tensors="pt").to(self.model.device)
        logits = self.model(**inputs).logits[0].float()
        others = logits[torch.arange(len(logits)) != self.machine]
        return (logits[self.machine] - (others.logsumexp(dim=0) if len(others) else 0)).item()


class OwnClassifier:
    """The weights of `lusr train` with the `classifier` method."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        self.encoder = StyleEncoder.from_pretrained(folder, device=str(device))
        self.head = LinearHead.load(folder, self.encoder.dimensions, self.encoder.weights_hash)

    @torch.no_grad()
    def score(self, texts: Sequence[str]) -> list[float]:
        return self.head(self.encoder.pool_documents(texts)).tolist()


class SphereScorer:
    def __init__(self, name: str | None, device: torch.device) -> None:
        self.detector = ZeroShotDetector.from_pretrained(name, device=str(device))
        self.weights_hash = self.detector.weights_hash

    def score(self, texts: Sequence[str]) -> list[float]:
        return self.detector.raw_scores(texts)
