"""An encoder as its folder holds it, with the files of any head beside it."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ..errors import WeightsError
from .arrays import read_arrays
from .cache import cache_key
from .checkpoint import Checkpoint
from .config import ADAPTER_FILE, BACKBONE_FOLDER, ENCODER_FILE, WHITENING_FILE, EncoderConfig


@dataclass(frozen=True)
class StoredEncoder:
    folder: Path
    checkpoint: Checkpoint
    whitening: dict[str, np.ndarray]
    weights_hash: str
    """As `StyleEncoder` gives it."""
    files: Sequence[Path]
    files_key: str

    @classmethod
    def open(cls, folder: Path, head_files: Sequence[str] = ()) -> Self | None:
        """None for weights that need torch."""
        if not (checkpoint := Checkpoint.of_encoder(folder)):
            return None
        config, width = EncoderConfig.load(folder / ENCODER_FILE), checkpoint.dimensions
        shapes = {"mean": (width,), "matrix": (width, width)}
        whitening = read_arrays(folder / WHITENING_FILE, shapes) if config.whitened else {}
        weights_hash = checkpoint.digest(*([np.array(config.layers)] if config.layers else []), *whitening.values())
        files = encoder_files(folder, head_files)
        return cls(folder, checkpoint, whitening, weights_hash, files, cache_key(files))

    def copy_to(self, folder: Path) -> None:
        if not all(map(Path.is_file, self.files)) or cache_key(self.files) != self.files_key:
            raise WeightsError(f"The weights in {self.folder} have changed since they were opened.")
        copy_files(self.files, self.folder, folder)


def encoder_files(folder: Path, head_files: Sequence[str] = ()) -> list[Path]:
    named = (folder / name for name in (ENCODER_FILE, ADAPTER_FILE, WHITENING_FILE, *head_files))
    return list(filter(Path.is_file, [*named, *sorted(folder.glob(f"{BACKBONE_FOLDER}/*"))]))


def copy_files(files: Sequence[Path], source: Path, target: Path) -> None:
    for file in files if target.resolve() != source.resolve() else ():
        (copy := target / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
