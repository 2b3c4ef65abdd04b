"""Find a model on disk, and go to the Hugging Face Hub only when it is not there."""

import sys
from pathlib import Path
from typing import Any

from ..errors import WeightsError
from ..storage.staging import finish_killed_swap
from .config import ENCODER_FILE

MEANING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
"""For drafts and for the map by meaning, so that one download serves both."""

_WANTED = ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"]
_UNWANTED = ["onnx/*", "openvino/*", "original/*", "consolidated*"]  # the same weights in other forms
_OWN_CONFIGS = (ENCODER_FILE, "fusion.json", "ngrams.json")  # LUSR's own models have no tokenizer beside them
# The commits that the shipped weights and reference vectors were made with. A model's main branch can move.
_COMMITS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "distilbert/distilroberta-base": "fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b",
    "ibm-granite/granite-embedding-30m-english": "9b5b096411652ec1189c68fcfb90d0a82c5b45af",
    MEANING_MODEL: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}


def locate(name_or_folder: str | Path) -> Path:
    """The folder that holds a model. A cached copy is used without asking the network."""
    if Path(name_or_folder).is_dir():
        finish_killed_swap(Path(name_or_folder))
        return Path(name_or_folder)
    name = str(name_or_folder)
    if isinstance(name_or_folder, Path) or name.startswith((".", "/", "~")) or Path(name).exists():
        raise WeightsError(f"There is no folder of weights at {name}.")
    # A mirror or an older cache may hold only the main branch. The weights' hash tells whether that will do.
    revisions: list[str | None] = [_COMMITS[name], None] if name in _COMMITS else [None]
    cached = (_cached(name, revision) for revision in revisions)
    return next(filter(None, cached), None) or _download(name, revisions)


def snapshot_download(name: str, **options: Any) -> str:
    import huggingface_hub  # a fifth of a second, which weights in a folder need not wait for

    return str(huggingface_hub.snapshot_download(name, **options))


def _snapshot(name: str, **options: Any) -> Path:
    return Path(snapshot_download(name, allow_patterns=_WANTED, ignore_patterns=_UNWANTED, **options))


def _cached(name: str, revision: str | None) -> Path | None:
    try:
        folder = _snapshot(name, revision=revision, local_files_only=True)
    except (OSError, ValueError):
        return None
    # An interrupted download leaves some files without the others.
    needs = [["*.safetensors"]]
    if not any((folder / name).is_file() for name in _OWN_CONFIGS):
        needs += [["config.json"], ["tokenizer.json", "vocab.*", "*.model"]]
    return folder if all(any(any(folder.glob(pattern)) for pattern in need) for need in needs) else None


def _download(name: str, revisions: list[str | None]) -> Path:
    print(f"Downloading {name} from huggingface.co. This happens once.", file=sys.stderr)
    for revision in revisions:
        try:
            folder = _snapshot(name, revision=revision)
            break
        # The hub client passes on the errors of whichever HTTP library it uses.
        except Exception as error:
            failure = error
    else:
        raise WeightsError(
            f"The model {name} is not on this computer, and could not be downloaded from huggingface.co "
            f"({type(failure).__name__}). Check the name and the network, and run again: later runs need no network."
        ) from failure
    if not any(folder.glob("*.safetensors")):
        raise WeightsError(f"The copy of {name} has no safetensors weights. LUSR does not load pickled weights.")
    return folder
