"""Train the style encoder by paraphrase inversion (LUSR paper, section 3.1), with optional contrastive terms."""

from collections import Counter
from pathlib import Path

import torch
from accelerate import Accelerator

from lusr_core.datasets.corpus import LabelledText, read_corpus
from lusr_core.models.torch.adapters import halve_frozen_weights
from lusr_core.models.torch.style_encoder import StyleEncoder
from lusr_core.signals.sphere_head import SphereHead

from ..collapse import checked_spread
from ..data.authors import Split, read_authors
from ..data.pair_sampler import PairBatch, PairSampler
from ..data.pairs import read_pairs
from ..data.sampler import check_sources
from ..data.voice_sampler import VoiceSample, VoiceSampler
from ..loop import batch_number, trains_in_bf16_on_a_cpu
from ..run import trainable_encoder
from ..settings.recipe import InversionLoss, InversionRecipe, VoiceSettings
from .decoder import Decoder
from .losses import info_nce_loss, paraphrase_contrast_loss, supervised_contrastive_loss


class InversionNetwork(torch.nn.Module):
    def __init__(self, encoder: StyleEncoder, decoder: Decoder, settings: InversionLoss, centre: bool) -> None:
        super().__init__()
        self.encoder, self.decoder, self.settings, self.centre = encoder, decoder, settings, centre
        self.sphere = SphereHead(encoder.dimensions, projection=None)

    def style(self, texts: list[str]) -> torch.Tensor:
        return self.sphere(self.encoder(texts))

    def for_decoder(self, pooled: torch.Tensor) -> torch.Tensor:
        return self.sphere(pooled - pooled.mean(dim=0) + self.sphere.offset if self.centre else pooled)

    def forward(self, pairs: PairBatch, passages: list[VoiceSample]) -> torch.Tensor:
        pooled = self.encoder(pairs.texts)
        inversion = _per_token(self.decoder(self.for_decoder(pooled), pairs.texts, pairs.paraphrases))
        return self.settings.inversion_weight * inversion + self.contrast(self.sphere(pooled), pairs, passages)

    def contrast(self, style: torch.Tensor, pairs: PairBatch, passages: list[VoiceSample]) -> torch.Tensor:
        """The terms that the paper does not have, weighted and summed."""
        settings, total = self.settings, style.new_zeros(())
        if settings.paraphrase_weight:
            term = paraphrase_contrast_loss(style, self.style(pairs.paraphrases), settings.temperature)
            total = total + settings.paraphrase_weight * term
        if passages:
            vectors = self.style([passage.text for passage in passages])
            names = [passage.voice for passage in passages]
            voices = torch.tensor([names.index(name) for name in names], device=style.device)
            total = total + settings.voice_weight * supervised_contrastive_loss(vectors, voices, settings.temperature)
            is_machine = torch.tensor([passage.is_machine for passage in passages], device=style.device)
            if is_machine.any() and not is_machine.all():
                total = total + settings.machine_weight * info_nce_loss(vectors, is_machine, settings.temperature)
        return total


class Inversion:
    def __init__(self, recipe: InversionRecipe, data: Path, accelerator: Accelerator) -> None:
        self.recipe, self.accelerator = recipe, accelerator
        self.train_pairs = PairSampler(read_pairs([data / recipe.data.train]), recipe.data, recipe.seed)
        self.validation_pairs = PairSampler(read_pairs([data / recipe.data.validation]), recipe.data, recipe.seed)
        self.examples = self.train_pairs.sources.total()
        self.sources = Counter({f"{name} (pairs)": count for name, count in self.train_pairs.sources.items()})
        self.train_voices = self.validation_voices = None
        if voices := recipe.voices:
            self.train_voices = VoiceSampler(_voice_rows(data, voices, "train"), voices, recipe.seed)
            self.validation_voices = VoiceSampler(_voice_rows(data, voices, "validation"), voices, recipe.seed)
            self.sources += self.train_voices.sources
        encoder = trainable_encoder(recipe.model, recipe.training, accelerator)
        if recipe.model.adapter is None:
            encoder.requires_grad_(True)  # here the paper trains the embedding layer too
        with accelerator.local_main_process_first():
            decoder = Decoder(recipe.model, encoder.dimensions, recipe.training.gradient_checkpointing)
        if trains_in_bf16_on_a_cpu(accelerator):
            halve_frozen_weights(decoder)
        self.network = InversionNetwork(encoder, decoder, recipe.loss, recipe.model.centre_style).to(accelerator.device)
        self.model: torch.nn.Module = self.network

    def initialise(self) -> None:
        """Standardise the style vector on the pretrained encoder, or the decoder would see nearly one constant."""
        self.model.eval()
        batch = self.train_pairs.batch("centre", self.recipe.training.centre_windows)
        self.network.sphere.standardise(self.network.encoder.encode_windows(batch.texts))

    def loss(self, model: torch.nn.Module, key: tuple[int, int]) -> torch.Tensor:
        own = (*key, self.accelerator.process_index)
        passages = self.train_voices.batch(own) if self.train_voices else []
        settings = self.recipe.training
        if self.recipe.data.in_turn:
            pairs = self.train_pairs.in_turn(batch_number(key, settings, self.accelerator), settings.batch_size)
        else:
            pairs = self.train_pairs.batch(own, settings.batch_size)
        return model(pairs, passages)

    def validate(self) -> dict[str, float]:
        """`shuffled_loss` gives each text the style vector of another: the gap is what the decoder takes from them."""
        true, shuffled, contrast = [], [], []
        size, count = self.recipe.training.batch_size, self.recipe.training.validation_batches
        batches = [self.validation_pairs.batch(index, size) for index in range(count)]
        pooled = torch.cat([self.network.encoder(pairs.texts) for pairs in batches])
        # Centred together: within one small batch, another's vector would hold the negative of a text's own.
        styles, own = self.network.for_decoder(pooled).split(size), self.network.sphere(pooled).split(size)
        for index, (pairs, style) in enumerate(zip(batches, styles, strict=True)):
            true.append(self.network.decoder(style, pairs.texts, pairs.paraphrases))
            shuffled.append(self.network.decoder(style.roll(1, dims=0), pairs.texts, pairs.paraphrases))
            passages = self.validation_voices.batch(index) if self.validation_voices else []
            contrast.append(self.network.contrast(own[index], pairs, passages).item())
        with_true, with_shuffled = torch.cat(true, dim=1), torch.cat(shuffled, dim=1)
        inversion = _per_token(with_true).item()
        return {
            "validation_loss": self.recipe.loss.inversion_weight * inversion + sum(contrast) / len(contrast),
            "inversion_loss": inversion,
            "shuffled_loss": _per_token(with_shuffled).item(),
            "shuffle_gap_error": _gap_error(with_true, with_shuffled),
            "spread": checked_spread(pooled, self.network.sphere.scale),
        }

    def export(self, folder: Path) -> None:
        self.network.encoder.save_pretrained(folder)


def _per_token(losses: torch.Tensor) -> torch.Tensor:
    means, counts = losses
    return (means * counts).sum() / counts.sum()


def _gap_error(true: torch.Tensor, shuffled: torch.Tensor) -> float:
    """The standard error of the gap between the two losses, with texts as the independent units."""
    gaps, shares = shuffled[0] - true[0], true[1] / true[1].sum()
    return float((shares * (gaps - (shares * gaps).sum())).norm())


def _voice_rows(data: Path, settings: VoiceSettings, split: Split) -> list[LabelledText]:
    rows = read_corpus(data / path for path in (settings.train if split == "train" else settings.validation))
    for row in read_authors((data / path for path in settings.authors), split):
        rows.append(LabelledText(text=row.text, label="human", source=row.source, author=row.author))
    if split == "train":
        check_sources(set(settings.source_weights), {row.source for row in rows})
    return rows
