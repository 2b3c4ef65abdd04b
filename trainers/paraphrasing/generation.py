"""Seeded, batched sampling from a language model of either kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from lusr_core.errors import InputError
from lusr_core.models.torch.pretrained import load_pretrained


@dataclass(frozen=True)
class Sampling:
    top_p: float = 1.0
    temperature: float = 1.0
    seed: int = 0


@dataclass(frozen=True)
class Generated:
    text: str
    finished: bool
    """False if it was cut off at the token limit."""


class Generator:
    def __init__(self, name: str, device: torch.device, tokenizer_name: str | None = None) -> None:
        self.model, self.tokenizer = load_pretrained(name, device=device, tokenizer_name=tokenizer_name)
        self.name = name
        self.continues_its_prompt = not self.model.config.is_encoder_decoder

    def count_tokens(self, text: str) -> int:
        return len(self.tokenizer(text, verbose=False)["input_ids"])

    def answer(self, requests: Sequence[str], count: int, max_tokens: int, sampling: Sampling) -> list[list[Generated]]:
        """`count` answers to each request, put through the model's chat template if it has one."""
        is_chat = bool(self.tokenizer.chat_template)
        if self.continues_its_prompt and not is_chat:
            raise InputError(f"{self.name} has no chat template, so it is not an instruction model.")
        prompts = [self._as_chat(request) for request in requests] if is_chat else list(requests)
        inputs = self.tokenizer(
            prompts,
            add_special_tokens=not is_chat,
            padding=True,
            padding_side="left" if self.continues_its_prompt else "right",
            return_token_type_ids=False,
            return_tensors="pt",
        )
        sequences = self.sample(dict(inputs), sampling, num_return_sequences=count, max_new_tokens=max_tokens).sequences
        new = sequences[:, inputs["input_ids"].shape[1] if self.continues_its_prompt else 1 :].cpu()
        ends = torch.tensor(self.model.generation_config.eos_token_id)
        answers = [
            Generated(self.tokenizer.decode(row, skip_special_tokens=True).strip(), bool(torch.isin(row, ends).any()))
            for row in new
        ]
        return [answers[start : start + count] for start in range(0, len(answers), count)]

    def sample(self, inputs: dict[str, torch.Tensor], sampling: Sampling, **options: Any) -> Any:
        """`generate` with these settings alone: transformers would add a top-k of 50."""
        with torch.random.fork_rng(), torch.no_grad():
            torch.manual_seed(sampling.seed)
            return self.model.generate(
                **{name: value.to(self.model.device) for name, value in inputs.items()},
                do_sample=True,
                top_k=0,
                top_p=sampling.top_p,
                temperature=sampling.temperature,
                pad_token_id=self.tokenizer.pad_token_id,
                return_dict_in_generate=True,
                **options,
            )

    def _as_chat(self, request: str) -> str:
        messages = [{"role": "user", "content": request}]
        return self.tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
