"""The encoders that `speed.py` compares with, used as their libraries' manuals show. Prints one line an essay.

Usage: python benchmarks/plain_encoders.py {transformers,sentence-transformers} FOLDER ESSAYS.jsonl
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import torch

Encode = Callable[[str], torch.Tensor]


def with_transformers(folder: str) -> Encode:
    """The mean over every token, in fp32. Each piece of 512 is read alone, so that no time goes on padding."""
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder, dtype=torch.float32)

    def encode(text: str) -> torch.Tensor:
        pieces = tokenizer(text, truncation=True, max_length=512, return_overflowing_tokens=True)["input_ids"]
        return torch.cat([model(torch.tensor([ids])).last_hidden_state[0] for ids in pieces]).mean(dim=0)

    return encode


def with_sentence_transformers(folder: str) -> Encode:
    """In LUSR's windows, since the library would cut a long text off."""
    from trainers.baselines.embedders import SentenceEmbedder

    embedder = SentenceEmbedder(folder, torch.device("cpu"))
    return lambda text: torch.from_numpy(embedder.encode([text])[0])


@torch.inference_mode()
def main(library: str, folder: str, essays: str) -> None:
    encode = {"transformers": with_transformers, "sentence-transformers": with_sentence_transformers}[library](folder)
    with Path(essays).open(encoding="utf-8") as lines:
        for line in lines:
            print(json.dumps({"score": encode(json.loads(line)["text"]).norm().item()}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
