"""The two ways to train the style-change head: over a frozen encoder, or together with the encoder's adapter."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from accelerate import Accelerator

from lusr_core.changes.head import head_class
from lusr_core.changes.in_context import vectors_in_context
from lusr_core.changes.sentence_features import Sentence
from lusr_core.models.torch.style_encoder import StyleEncoder

from ..data.prose_sampler import Example
from ..run import trainable_encoder
from ..settings.change import ChangeRecipe
from ..settings.common import EncoderSettings
from .sentence_cache import read_cached


class FrozenNetwork:
    def __init__(self, recipe: ChangeRecipe, accelerator: Accelerator, texts: Sequence[str]) -> None:
        settings = recipe.model
        with accelerator.local_main_process_first():
            self.encoder = StyleEncoder.from_pretrained(
                settings.encoder, device=str(accelerator.device), layers=settings.layers
            )
            self.encoder.whitening = None  # the head standardises for itself
            self._sentences = read_cached(self.encoder, texts, settings.cache)
        torch.manual_seed(recipe.seed)  # whether or not the cache spared the encoder its work
        self.head = head_class(settings.head)(self.encoder.dimensions, settings.width, settings.dropout).to(
            accelerator.device
        )
        self.model: torch.nn.Module = self.head

    def read(self, examples: Sequence[Example]) -> list[list[Sentence]]:
        return [[self._sentences[text] for text in example.sentences] for example in examples]

    def odds(self, model: torch.nn.Module, examples: Sequence[Example]) -> list[torch.Tensor]:
        """`model` is `self.model`, wrapped for this hardware."""
        return list(model(self.read(examples), [example.is_pan for example in examples]))


class TunedNetwork(torch.nn.Module):
    def __init__(self, recipe: ChangeRecipe, accelerator: Accelerator) -> None:
        super().__init__()
        settings = recipe.model
        tuned = EncoderSettings(
            encoder=settings.encoder, adapter=settings.adapter, layers=settings.layers, dropout=settings.encoder_dropout
        )
        self.encoder = trainable_encoder(tuned, recipe.training, accelerator)
        self.head = head_class(settings.head)(
            self.encoder.dimensions, settings.width, settings.dropout, in_context=True
        )
        self.head.to(accelerator.device)
        self._counted: dict[str, Sentence] = {}

    @property
    def model(self) -> torch.nn.Module:
        return self

    def read(self, examples: Sequence[Example], training: bool = False) -> list[list[Sentence]]:
        documents = [example.sentences for example in examples]
        vectors = vectors_in_context(self.encoder, documents, training=training)
        return [list(map(self._sentence, *each)) for each in zip(documents, vectors, strict=True)]

    def _sentence(self, text: str, vectors: torch.Tensor) -> Sentence:
        if text not in self._counted:  # counting habits again each epoch would keep a GPU waiting
            self._counted[text] = Sentence.of(text, torch.empty(0))
        return replace(self._counted[text], vectors=vectors)

    def forward(self, examples: Sequence[Example]) -> list[torch.Tensor]:
        windows = self.read(examples, training=True)
        with torch.autocast(self.encoder.device.type, enabled=False):
            return list(self.head(windows, [example.is_pan for example in examples]))

    def odds(self, model: torch.nn.Module, examples: Sequence[Example]) -> list[torch.Tensor]:
        return list(model(examples))
