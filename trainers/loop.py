"""The optimisation loop that every method shares: accumulation, early stopping, exact resume."""

import math
import platform
import random
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Protocol, TypeVar

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from torch.nn.attention import SDPBackend, sdpa_kernel
from tqdm.auto import tqdm

from lusr_core.errors import LusrError
from lusr_core.models.torch.hardware import pick_device, pick_precision
from lusr_core.models.weight_folders import TRAINED_PARTS, weight_folder

from .averaging import WeightAverage
from .run_folder import Progress, RunFolder, load_snapshot
from .settings.common import TrainingSettings

Item = TypeVar("Item")


class Method(Protocol):
    """What the loop needs from a training method."""

    model: torch.nn.Module
    sources: Counter[str]
    """The training rows by source, for the record."""
    examples: int
    """How many examples make an epoch."""

    def initialise(self) -> None:
        """Work done once, before the first step of a new run."""

    def loss(self, model: torch.nn.Module, key: tuple[int, int]) -> torch.Tensor:
        """The loss on the batch that `(step, pass)` names. `model` is `self.model`, wrapped for this hardware."""

    def validate(self) -> dict[str, float]:
        """Held-out figures, the same in every process. `validation_loss` decides early stopping."""

    def export(self, folder: Path) -> None:
        """Save the weights for inference."""


def start_accelerator(settings: TrainingSettings, seed: int, device: str | None) -> Accelerator:
    target = pick_device(device)
    precision = pick_precision(target) if settings.precision == "auto" else settings.precision
    accelerator = Accelerator(
        cpu=target.type == "cpu",
        mixed_precision="no" if precision == "fp32" else precision,
        step_scheduler_with_optimizer=False,
    )
    if target.index is not None and target.type == "cuda" and accelerator.num_processes == 1:
        torch.cuda.set_device(target)  # accelerate names no GPU, and so takes the current one
    set_seed(seed)
    return accelerator


def trains_in_bf16_on_a_cpu(accelerator: Accelerator) -> bool:
    return accelerator.device.type == "cpu" and accelerator.mixed_precision == "bf16"


def describe_hardware(accelerator: Accelerator) -> str:
    device = accelerator.device
    if device.type == "cuda":
        unit = torch.cuda.get_device_name(device)
    else:
        unit = f"{device.type.upper()} ({platform.machine()}, {torch.get_num_threads()} threads)"
    precision = "fp32" if accelerator.mixed_precision == "no" else accelerator.mixed_precision
    return f"{accelerator.num_processes} x {unit}, {precision}"


def batch_number(key: tuple[int, int], settings: TrainingSettings, accelerator: Accelerator) -> int:
    """Counts the batches of all steps, passes and processes from 0."""
    step, index = key
    return (step * settings.accumulation + index) * accelerator.num_processes + accelerator.process_index


@lru_cache(2)
def epoch_order(count: int, seed: int, epoch: int) -> list[int]:
    return random.Random(f"{seed}/{epoch}").sample(range(count), count)


def items_in_turn(items: Sequence[Item], places: range, seed: int) -> list[Item]:
    """The items at these places of a run that goes through them all in a new order each epoch."""
    turns = (divmod(place, len(items)) for place in places)
    return [items[epoch_order(len(items), seed, epoch)[at]] for epoch, at in turns]


def gather_with_gradient(accelerator: Accelerator, local: torch.Tensor) -> torch.Tensor:
    """All processes' rows, for a loss that compares rows with each other.

    `Accelerator.gather` drops gradients, so this process's own rows are put back in. Each process then holds
    its share of the gradient, and averaging would shrink the sum: scaling by the number of processes undoes that.
    """
    processes = accelerator.num_processes
    parts = list(accelerator.gather(local.detach()).chunk(processes))
    parts[accelerator.process_index] = local.detach() + processes * (local - local.detach())
    return torch.cat(parts)


class TrainingLoop:
    def __init__(
        self, method: Method, settings: TrainingSettings, accelerator: Accelerator, run: RunFolder, epoch_steps: int
    ) -> None:
        self.method, self.settings, self.accelerator, self.run = method, settings, accelerator, run
        self.steps = settings.steps or (settings.epochs or 1) * epoch_steps
        self.validate_every = settings.validate_every or epoch_steps
        trainable = [parameter for parameter in method.model.parameters() if parameter.requires_grad]
        # Not the fused kernel: it leaves tensors' versions as they were, so a merged encoder would go stale.
        optimizer = torch.optim.AdamW(trainable, lr=settings.learning_rate, weight_decay=settings.weight_decay)
        self.model, self.optimizer = accelerator.prepare(method.model, optimizer)
        self.average = WeightAverage(trainable, settings.average_steps) if settings.average_steps else None
        if self.average:
            accelerator.register_for_checkpointing(self.average)

    def fit(self, stop_at: int | None = None) -> Progress:
        """Train to the end, to early stopping, or to step `stop_at`, from the last checkpoint if there is one."""
        progress = self.run.restore(self.method.model)
        if progress.step == 0:
            if self.settings.start_from:
                load_snapshot(self.settings.start_from, self.method.model)
            else:
                self.method.initialise()
            set_seed(torch.initial_seed(), device_specific=True)  # each process draws its own dropout
        last = min(self.steps, stop_at or self.steps)
        hidden = not self.accelerator.is_main_process
        with tqdm(total=self.steps, initial=progress.step, unit="step", disable=hidden, mininterval=2) as bar:
            while progress.step < last and not progress.finished:
                figures = self._step(progress.step, progress.optimiser_since)
                progress.step += 1
                keeping = progress.step in self.settings.keep_steps
                validating = keeping or progress.step % self.validate_every == 0 or progress.step == self.steps
                if validating:
                    with self.average.in_place() if self.average else nullcontext():
                        figures |= self._validate(progress)
                        if keeping and self.accelerator.is_main_process:
                            self.method.export(self.run.path / f"step-{progress.step}")
                progress.finished = progress.step == self.steps or progress.stale >= self.settings.patience
                progress.log.append({"step": progress.step, **figures})
                if validating or progress.step == last or progress.step % self.settings.checkpoint_every == 0:
                    self.run.checkpoint(progress, self.method.model)
                bar.set_postfix(loss=f"{figures['loss']:.3f}", best=progress.best_loss, refresh=False)
                bar.update()
        return progress

    def _step(self, step: int, optimiser_since: int) -> dict[str, float]:
        self.model.train()
        passes = self.settings.accumulation
        total = 0.0
        for index in range(passes):
            with (
                self.accelerator.no_sync(self.model) if index < passes - 1 else nullcontext(),
                # On a CPU, the fused attention's backward pass in bf16 takes a third of a step.
                sdpa_kernel(SDPBackend.MATH) if trains_in_bf16_on_a_cpu(self.accelerator) else nullcontext(),
            ):
                loss = self.method.loss(self.model, (step, index)) / passes
                # Checkpointed layers run again here, and must use the same attention.
                self.accelerator.backward(loss)
            total += loss.item()
        if not math.isfinite(total):
            raise LusrError(f"The loss is {total} at step {step + 1}. Lower the learning rate or raise the precision.")
        norm = float(self.accelerator.clip_grad_norm_(self.model.parameters(), self.settings.max_gradient_norm))
        learning_rate = self._learning_rate(step, optimiser_since)
        for group in self.optimizer.param_groups:
            group["lr"] = learning_rate
        self.optimizer.step()
        self.optimizer.zero_grad()
        if self.average:
            self.average.update()
        # fp16's loss scaling overflows now and then by design, and skips that step.
        return {"loss": total, "learning_rate": learning_rate} | (
            {"gradient_norm": norm} if math.isfinite(norm) else {}
        )

    def _learning_rate(self, step: int, optimiser_since: int) -> float:
        """It falls evenly to 0. It rises from 0 whenever the optimiser is new, and so knows no gradient's size."""
        warmup = self.settings.warmup_steps
        falling = min(1, (self.steps - step) / max(1, self.steps - warmup))
        return self.settings.learning_rate * falling * (min(1, (step - optimiser_since) / warmup) if warmup else 1)

    def _validate(self, progress: Progress) -> dict[str, float]:
        self.model.eval()
        with torch.no_grad():
            figures = self.method.validate()
        if progress.best_loss is None or figures["validation_loss"] < progress.best_loss:
            progress.best_loss, progress.best_step, progress.stale = figures["validation_loss"], progress.step, 0
            if self.accelerator.is_main_process:
                with weight_folder(self.run.weights, *TRAINED_PARTS).writing() as new:
                    self.method.export(new)
        else:
            progress.stale += 1
        return figures
