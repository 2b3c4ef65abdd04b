"""The decoder that rebuilds a text from its paraphrase and two vectors (LUSR paper, section 3.1)."""

import math
from collections.abc import Sequence

import torch
from torch.nn.functional import cross_entropy, linear, normalize
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM

from lusr_core.models.batching import length_sorted_batches
from lusr_core.models.torch.adapters import add_lora
from lusr_core.models.torch.pretrained import load_pretrained, load_sentence_encoder

from ..settings.recipe import InversionModels

_IGNORED = -100
_MAX_TOKENS = 400  # for each side: a run of symbols can be few words and many tokens
_CPU_TOKEN_BUDGET = 768
_MOST_CACHED = 200_000


class SemanticEncoder(torch.nn.Module):
    def __init__(self, settings: InversionModels) -> None:
        super().__init__()
        self.model = load_sentence_encoder(settings.semantic_encoder, torch.device("cpu"))
        self.dimensions: int = self.model.get_embedding_dimension()
        self.trainable = settings.semantic == "trainable"
        self.model.requires_grad_(self.trainable)
        self._cached: dict[str, torch.Tensor] = {}
        if self.trainable and settings.adapter:
            add_lora(self.model[0].auto_model, settings.adapter)
        for name, parameter in self.model.named_parameters():
            if "pooler." in name:  # it gets no gradient, which stalls training on several processes
                parameter.requires_grad_(False)

    def forward(self, texts: Sequence[str]) -> torch.Tensor:
        self.model.train(self.training and self.trainable)
        if self.trainable:
            return self._encode(texts)
        if len(self._cached) > _MOST_CACHED:
            self._cached.clear()
        if new := [text for text in dict.fromkeys(texts) if text not in self._cached]:
            self._cached.update(zip(new, self._encode(new), strict=True))
        return torch.stack([self._cached[text] for text in texts])

    def _encode(self, texts: Sequence[str]) -> torch.Tensor:
        if self.model.device.type != "cpu":
            return self._encode_together(texts)
        batches = length_sorted_batches([len(text) // 4 for text in texts], _CPU_TOKEN_BUDGET // 2)
        vectors = torch.cat([self._encode_together([texts[index] for index in batch]) for batch in batches])
        return vectors[torch.tensor([index for batch in batches for index in batch]).argsort()]

    def _encode_together(self, texts: Sequence[str]) -> torch.Tensor:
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
        self.sampled_vocabulary = settings.sampled_vocabulary
        self.semantic = None if settings.semantic == "none" else SemanticEncoder(settings)
        if self.semantic:
            self.project_meaning = torch.nn.Linear(self.semantic.dimensions, width, bias=False)

    def forward(self, style: torch.Tensor, texts: Sequence[str], paraphrases: Sequence[str]) -> torch.Tensor:
        """Each text's mean cross-entropy and its number of tokens, as two rows."""
        vectors = [self.project_style(style)]
        if self.semantic:
            vectors.append(self.project_meaning(self.semantic(texts)))
        given, wanted = self._ids(paraphrases), self._ids(texts)
        rows = [self._lay_out(*each) for each in zip(torch.stack(vectors, dim=1), wanted, given, strict=True)]
        budget = _CPU_TOKEN_BUDGET if style.device.type == "cpu" else _MAX_TOKENS * len(rows) * 3
        states: dict[int, torch.Tensor] = {}
        for batch in length_sorted_batches([len(labels) for _, labels in rows], budget):
            states.update(zip(batch, self._judged_states([rows[index] for index in batch]), strict=True))
        targets = torch.cat([labels[labels != _IGNORED] for _, labels in rows])
        losses = self._token_losses(torch.cat([states[index] for index in range(len(rows))]), targets, given)
        ordered = losses.split([len(ids) + 1 for ids in wanted])
        counts = torch.tensor([float(len(each)) for each in ordered], device=style.device)
        return torch.stack([torch.stack([each.mean() for each in ordered]), counts])

    def _lay_out(self, vectors: torch.Tensor, wanted: list[int], given: list[int]) -> tuple[torch.Tensor, torch.Tensor]:
        """One example's input embeddings, and the token that each position must predict."""
        end = self.tokenizer.eos_token_id
        start = end if self.tokenizer.bos_token_id is None else self.tokenizer.bos_token_id
        tokens = self.model.get_input_embeddings()(torch.tensor([start, *given, end, *wanted], device=vectors.device))
        labels = [_IGNORED] * (1 + len(vectors) + len(given)) + [*wanted, end]
        inputs = torch.cat([tokens[:1], vectors.to(tokens.dtype), tokens[1:]])
        return inputs, torch.tensor(labels, device=vectors.device)

    def _judged_states(self, rows: list[tuple[torch.Tensor, torch.Tensor]]) -> tuple[torch.Tensor, ...]:
        # Padding is on the right, where a causal model cannot see it, so there is no mask.
        inputs = pad_sequence([embedded for embedded, _ in rows], batch_first=True)
        labels = pad_sequence([wanted for _, wanted in rows], batch_first=True, padding_value=_IGNORED)
        judged = labels != _IGNORED
        hidden = self.model.base_model(inputs_embeds=inputs, use_cache=False).last_hidden_state
        return tuple(hidden[judged].split(judged.sum(dim=1).tolist()))

    def _token_losses(self, states: torch.Tensor, targets: torch.Tensor, given: list[list[int]]) -> torch.Tensor:
        head, count = self.model.get_output_embeddings(), self.sampled_vocabulary
        if not (self.training and count) or 2 * count >= len(head.weight):
            return _cross_entropy(states, head.weight, head.bias, targets)
        # A byte-pair vocabulary lists its common tokens first.
        certain = torch.arange(len(head.weight), device=states.device) < count
        certain[targets] = certain[[token for ids in given for token in ids]] = True
        kept, others = certain.nonzero()[:, 0], (~certain).nonzero()[:, 0]
        drawn = others[torch.randperm(len(others), device=states.device)[:count]]
        tokens = torch.cat([kept, drawn])
        bias = head.weight.new_zeros(len(tokens)) if head.bias is None else head.bias[tokens]
        bias[len(kept) :] += math.log(max(1, len(others) / count))  # each drawn token stands for those left out
        return _cross_entropy(states, head.weight[tokens], bias, torch.searchsorted(kept, targets))

    def _ids(self, texts: Sequence[str]) -> list[list[int]]:
        encoded = self.tokenizer(list(texts), add_special_tokens=False, split_special_tokens=True)
        return [ids[:_MAX_TOKENS] for ids in encoded["input_ids"]]


def _cross_entropy(
    states: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None, targets: torch.Tensor
) -> torch.Tensor:
    # What all rows share changes no chance, and would use up bf16's few digits.
    return cross_entropy(linear(states, weight - weight.mean(dim=0), bias).float(), targets, reduction="none")
