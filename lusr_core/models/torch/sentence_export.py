"""Write a style encoder in sentence-transformers' own modules, so that it loads with no LUSR code."""

import copy
import re
import tempfile
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from tokenizers import Regex, Tokenizer, normalizers
from transformers import AutoModel, PreTrainedTokenizerFast

from ...errors import WeightsError
from ...storage import OutputFolder
from ...storage.ownership import opens_with
from ...text.characters import TYPOGRAPHY
from .style_encoder import StyleEncoder
from .weights import quiet_loading

_CARD = """---
library_name: sentence-transformers
pipeline_tag: feature-extraction
language: en
license: other
base_model: {backbone}
---

# LUSR style encoder

These weights give a passage a vector for how it is written. Compare two vectors by their cosine.

```python
from sentence_transformers import SentenceTransformer

vectors = SentenceTransformer("FOLDER").encode(["One passage.", "Another passage."])
```

LUSR reads a text in windows of about 90 words, and averages them. This model reads the first {tokens} tokens at once,
so its vector is closest to LUSR's for a passage of up to 130 words. It does not remove Markdown.

LUSR's shipped weights, and any that were trained from them, are for research and non-commercial use.
The revision of these weights is `{revision}`.
"""
_CARD_OPENING = rb"---.*# LUSR style encoder"
_PARTS = ("README.md", "*.json", "*.safetensors", "[0-9]_*/*")
_OWN_NAMES = re.compile(r"(modules|config\w*|sentence_bert_config|tokenizer\w*)\.json|model\.safetensors|README\.md")


def export_folder(folder: Path) -> OutputFolder:
    def recognises(path: Path) -> bool:
        """Only the card tells an export from any other model for sentence-transformers."""
        card = folder / "README.md"
        return bool(_OWN_NAMES.fullmatch(path.name)) and card.is_file() and opens_with(card, _CARD_OPENING)

    return OutputFolder(folder, _PARTS, recognises, marks=["modules.json"])


@quiet_loading()
def export_sentence_transformer(encoder: StyleEncoder, folder: Path) -> None:
    if not encoder.tokenizer.is_fast:
        raise WeightsError(f"The tokenizer of {encoder.backbone} has no tokenizer.json, so it cannot be exported.")
    width, layers = encoder.dimensions, encoder.layers or ()
    with tempfile.TemporaryDirectory() as scratch:
        _save_backbone(encoder, Path(scratch))
        parts = [modules.Transformer(scratch, max_seq_length=encoder.max_tokens)]
        if len(layers) > 1:
            shares = torch.tensor([float(layers.count(layer)) for layer in range(min(layers), max(layers) + 1)])
            parts.append(modules.WeightedLayerPooling(width, max(layers), min(layers), torch.nn.Parameter(shares)))
        parts.append(modules.Pooling(width, "mean"))
        if whitening := encoder.whitening:
            weight, bias = whitening.matrix.T.contiguous(), -whitening.mean @ whitening.matrix
            same = torch.nn.Identity()
            parts.append(modules.Dense(width, width, activation_function=same, init_weight=weight, init_bias=bias))
        SentenceTransformer(modules=[*parts, modules.Normalize()], device="cpu").save(
            str(folder), create_model_card=False
        )
    card = _CARD.format(
        backbone=Path(encoder.backbone).name if Path(encoder.backbone).is_dir() else encoder.backbone,
        tokens=encoder.max_tokens,
        revision=encoder.weights_hash,
    )
    (folder / "README.md").write_text(card, encoding="utf-8")


def _save_backbone(encoder: StyleEncoder, folder: Path) -> None:
    config = copy.deepcopy(encoder.model.config)
    config.output_hidden_states = len(encoder.layers or ()) > 1
    # A fresh model has the pooler that loading expects. Nothing reads it.
    model = AutoModel.from_config(config)
    model.load_state_dict(model.state_dict() | encoder.inference_model().state_dict())
    model.save_pretrained(folder)

    tokenizer = Tokenizer.from_str(encoder.tokenizer.backend_tokenizer.to_str())
    plain = [normalizers.Replace(typographic, replacement) for typographic, replacement in TYPOGRAPHY.items()]
    steps = [normalizers.NFC(), *plain, normalizers.Replace(Regex(r"\s+"), " "), normalizers.Strip()]
    tokenizer.normalizer = normalizers.Sequence(steps + ([tokenizer.normalizer] if tokenizer.normalizer else []))
    # The model's own tokenizer class would build its normaliser afresh.
    PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, split_special_tokens=True, **encoder.tokenizer.special_tokens_map
    ).save_pretrained(folder)
