"""The decoder that rebuilds a text from its paraphrase and two vectors (LUSR paper, section 3.1)."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.functional import cross_entropy, normalize
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM

from ..encoder.adapters import add_lora
from ..encoder.batching import length_sorted_batches
from ..encoder.pretrained import load_pretrained, load_sentence_encoder
from .recipe import InversionModels

_IGNORED = -100
_MAX_TOKENS = 400  # for each side: a run of symbols can be few words and many tokens
_CPU_TOKEN_BUDGET = 320


class SemanticEncoder(torch.nn.Module):
    def __init__(self, settings: InversionModels) -> None:
        super().__init__()
        self.model = load_sentence_encoder(settings.semantic_encoder, torch.device("cpu"))
        self.dimensions: int = self.model.get_embedding_dimension()
        self.trainable = settings.semantic == "trainable"
        self.model.requires_grad_(self.trainable)
        if self.trainable and settings.adapter:
            add_lora(self.model[0].auto_model, settings.adapter)
        for name, parameter in self.model.named_parameters():
            if "pooler." in name:  # it gets no gradient, which stalls training on several processes
                parameter.requires_grad_(False)

    def forward(self, texts: Sequence[str]) -> torch.Tensor:
        self.model.train(self.training and self.trainable)
        features = {
            name: value.to(self.model.device) if torch.is_tensor(value) else value
            for name, value in self.model.preprocess(list(texts)).items()
        }
        return normalize(self.model(features)["sentence_embedding"].float(), dim=1)


class Decoder(torch.nn.Module):
    """Reads `start, style, meaning, paraphrase, end, text, end`, and is judged on the text and its end alone.

    The start token comes first because language models use their first position as a sink for attention,
    and keep little of what was put there.
    """

    def __init__(self, settings: InversionModels, style_dimensions: int, checkpointing: bool) -> None:
        super().__init__()
        self.model, self.tokenizer = load_pretrained(settings.decoder, AutoModelForCausalLM, dropout=settings.dropout)
        add_lora(self.model, settings.decoder_adapter)
        if checkpointing:
            self.model.activation_checkpointing_enable()
        width = self.model.get_input_embeddings().embedding_dim
        self.project_style = torch.nn.Linear(style_dimensions, width, bias=False)
        self.semantic = None if settings.semantic == "none" else SemanticEncoder(settings)
        if self.semantic:
            self.project_meaning = torch.nn.Linear(self.semantic.dimensions, width, bias=False)

    def forward(self, style: torch.Tensor, texts: Sequence[str], paraphrases: Sequence[str]) -> torch.Tensor:
        """Each text's mean cross-entropy and its number of tokens, as two rows."""
        vectors = [self.project_style(style)]
        if self.semantic:
            vectors.append(self.project_meaning(self.semantic(texts)))
        rows = [self._lay_out(*each) for each in zip(torch.stack(vectors, dim=1), texts, paraphrases, strict=True)]
        budget = _CPU_TOKEN_BUDGET if style.device.type == "cpu" else _MAX_TOKENS * len(rows) * 3
        losses: dict[int, torch.Tensor] = {}
        for batch in length_sorted_batches([len(labels) for _, labels in rows], budget):
            losses.update(zip(batch, self._token_losses([rows[index] for index in batch]), strict=True))
        ordered = [losses[index] for index in range(len(rows))]
        counts = torch.tensor([float(len(each)) for each in ordered], device=style.device)
        return torch.stack([torch.stack([each.mean() for each in ordered]), counts])

    def _lay_out(self, vectors: torch.Tensor, text: str, paraphrase: str) -> tuple[torch.Tensor, torch.Tensor]:
        """One example's input embeddings, and the token that each position must predict."""
        end = self.tokenizer.eos_token_id
        start = end if self.tokenizer.bos_token_id is None else self.tokenizer.bos_token_id
        given, wanted = self._ids(paraphrase), self._ids(text)
        tokens = self.model.get_input_embeddings()(torch.tensor([start, *given, end, *wanted], device=vectors.device))
        labels = [_IGNORED] * (1 + len(vectors) + len(given)) + [*wanted, end]
        inputs = torch.cat([tokens[:1], vectors.to(tokens.dtype), tokens[1:]])
        return inputs, torch.tensor(labels, device=vectors.device)

    def _token_losses(self, rows: list[tuple[torch.Tensor, torch.Tensor]]) -> tuple[torch.Tensor, ...]:
        # Padding is on the right, where a causal model cannot see it, so there is no mask.
        inputs = pad_sequence([embedded for embedded, _ in rows], batch_first=True)
        labels = pad_sequence([wanted for _, wanted in rows], batch_first=True, padding_value=_IGNORED)
        judged = labels != _IGNORED
        hidden = self.model.base_model(inputs_embeds=inputs, use_cache=False).last_hidden_state
        logits = self.model.get_output_embeddings()(hidden[judged])
        return cross_entropy(logits.float(), labels[judged], reduction="none").split(judged.sum(dim=1).tolist())

    def _ids(self, text: str) -> Any:
        return self.tokenizer(text, add_special_tokens=False, split_special_tokens=True)["input_ids"][:_MAX_TOKENS]
