"""A run's folder: its checkpoint, its snapshot, its log and its best weights."""

import json
import shutil
import time
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from pydantic import ConfigDict, Field

from lusr_core.errors import InputError
from lusr_core.models.torch.weights import read_tensors, write_tensors
from lusr_core.storage import StoredModel, write_atomically

from .curves import plot_curves

_PROGRESS_FILE = "progress.json"
_SNAPSHOT_FOLDER, _SNAPSHOT_FILE = "snapshot", "trained.safetensors"


class Progress(StoredModel):
    model_config = ConfigDict(frozen=False)

    FORMAT = "lusr-checkpoint"
    VERSION = 2
    WORKING_FILE = True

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
    optimiser_since: int = 0
    """The step at which the run last went on from a snapshot."""
    processor_hours: dict[int, float] = Field(default_factory=dict)
    """Spent by the first process, up to each validation and to the last checkpoint."""


class RunFolder:
    def __init__(self, path: Path, recipe: dict[str, Any], accelerator: Accelerator) -> None:
        self.path = path
        self.weights = path / "weights"
        self._recipe = recipe
        self._accelerator = accelerator
        self._clock, self._processor_clock = time.monotonic(), time.process_time()

    def restore(self, model: torch.nn.Module) -> Progress:
        """Go on from the newest complete checkpoint, or else from a snapshot, if there is one."""
        processes = self._accelerator.num_processes
        complete = sorted(self.path.glob(f"checkpoint-*/{_PROGRESS_FILE}"))
        found = complete or list(self.path.glob(f"{_SNAPSHOT_FOLDER}/{_PROGRESS_FILE}"))
        if not found:
            return Progress(recipe=self._recipe, processes=processes)
        progress = Progress.load(found[-1])
        if (progress.recipe, progress.processes) != (self._recipe, processes):
            raise InputError(
                f"{self.path} holds a run with another recipe or number of processes. Choose another --out folder."
            )
        if complete:
            self._accelerator.load_state(str(complete[-1].parent))
            return progress
        load_snapshot(found[-1].parent, model)
        progress.optimiser_since = progress.step
        if not self.weights.is_dir():  # the best weights stayed behind, so the next validation makes new ones
            progress.best_loss, progress.best_step, progress.stale = None, 0, 0
        return progress

    def checkpoint(self, progress: Progress, model: torch.nn.Module) -> None:
        folder = self.path / f"checkpoint-{progress.step:09d}"
        # On CUDA a GRU's weights share one buffer, and safetensors would keep only the first of them.
        self._accelerator.save_state(str(folder), safe_serialization=False)
        self._accelerator.wait_for_everyone()
        self._count_time(progress)
        if self._accelerator.is_main_process:
            progress.save(folder / _PROGRESS_FILE)  # written last: it marks the checkpoint as complete
            for older in set(self.path.glob("checkpoint-" + "[0-9]" * 9)) - {folder}:
                shutil.rmtree(older)
            self._write_snapshot(progress, model)
            write_atomically(self.path / "log.jsonl", "".join(json.dumps(line) + "\n" for line in progress.log))
            plot_curves(progress.log, self.path / "curves.html")
        self._accelerator.wait_for_everyone()

    def _count_time(self, progress: Progress) -> None:
        now, processor = time.monotonic(), time.process_time()
        progress.seconds += now - self._clock
        hours = max(progress.processor_hours.values(), default=0) + (processor - self._processor_clock) / 3600
        validated = {int(line["step"]) for line in progress.log if "validation_loss" in line}
        earlier = {step: own for step, own in progress.processor_hours.items() if step in validated}
        progress.processor_hours = earlier | {progress.step: round(hours, 4)}
        self._clock, self._processor_clock = now, processor

    def _write_snapshot(self, progress: Progress, model: torch.nn.Module) -> None:
        """Small, and with no pickle, to carry a run to another computer. It leaves out the optimiser."""
        folder = self.path / _SNAPSHOT_FOLDER
        folder.mkdir(exist_ok=True)
        (folder / _PROGRESS_FILE).unlink(missing_ok=True)
        parameters = dict(model.named_parameters())
        tensors = {name: own.half() if name in parameters else own.clone() for name, own in _trained(model).items()}
        write_tensors(folder / _SNAPSHOT_FILE, tensors)
        validations = [line for line in progress.log if "validation_loss" in line]
        progress.model_copy(update={"log": validations}).save(folder / _PROGRESS_FILE)


def load_snapshot(folder: Path, model: torch.nn.Module) -> None:
    model.load_state_dict(read_tensors(folder / _SNAPSHOT_FILE, _trained(model)), strict=False)


def _trained(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    frozen = {name for name, parameter in model.named_parameters(remove_duplicate=False) if not parameter.requires_grad}
    return {name: tensor for name, tensor in model.state_dict().items() if name not in frozen}
