"""A run's folder: its checkpoint, its log and its best weights."""

import json
import shutil
import time
from pathlib import Path
from typing import Any

from accelerate import Accelerator
from pydantic import ConfigDict, Field

from ..errors import InputError
from ..storage import StoredModel, write_atomically
from .curves import plot_curves

_PROGRESS_FILE = "progress.json"


class Progress(StoredModel):
    model_config = ConfigDict(frozen=False)

    FORMAT = "lusr-checkpoint"

    recipe: dict[str, Any]
    processes: int
    step: int = 0
    seconds: float = 0
    best_loss: float | None = None
    best_step: int = 0
    stale: int = 0
    """Validations since the best one."""
    finished: bool = False
    log: list[dict[str, float]] = Field(default_factory=list)


class RunFolder:
    def __init__(self, path: Path, recipe: dict[str, Any], accelerator: Accelerator) -> None:
        self.path = path
        self.weights = path / "weights"
        self._recipe = recipe
        self._accelerator = accelerator
        self._clock = time.monotonic()

    def restore(self) -> Progress:
        """Load the newest complete checkpoint into the accelerator, if there is one."""
        processes = self._accelerator.num_processes
        complete = sorted(self.path.glob(f"checkpoint-*/{_PROGRESS_FILE}"))
        if not complete:
            return Progress(recipe=self._recipe, processes=processes)
        progress = Progress.load(complete[-1])
        if (progress.recipe, progress.processes) != (self._recipe, processes):
            raise InputError(
                f"{self.path} holds a run with another recipe or number of processes. Choose another --out folder."
            )
        self._accelerator.load_state(str(complete[-1].parent))
        return progress

    def checkpoint(self, progress: Progress) -> None:
        folder = self.path / f"checkpoint-{progress.step:09d}"
        # On CUDA a GRU's weights share one buffer, and safetensors would keep only the first of them.
        self._accelerator.save_state(str(folder), safe_serialization=False)
        self._accelerator.wait_for_everyone()
        now = time.monotonic()
        progress.seconds += now - self._clock
        self._clock = now
        if self._accelerator.is_main_process:
            progress.save(folder / _PROGRESS_FILE)  # written last: it marks the checkpoint as complete
            for older in set(self.path.glob("checkpoint-" + "[0-9]" * 9)) - {folder}:
                shutil.rmtree(older)
            write_atomically(self.path / "log.jsonl", "".join(json.dumps(line) + "\n" for line in progress.log))
            plot_curves(progress.log, self.path / "curves.html")
        self._accelerator.wait_for_everyone()
