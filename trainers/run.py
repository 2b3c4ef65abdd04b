"""Run a training method from its recipe, and leave a record beside the weights."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from accelerate import Accelerator

from lusr_core.errors import InputError
from lusr_core.models.torch.adapters import fold_in_each_pass, halve_frozen_weights
from lusr_core.models.torch.style_encoder import StyleEncoder
from lusr_core.records.training import TRAINING_FILE, TrainingRecord

from .int8_layers import round_frozen_layers
from .loop import Method, TrainingLoop, describe_hardware, start_accelerator, trains_in_bf16_on_a_cpu
from .run_folder import Progress, RunFolder
from .settings.common import EncoderSettings, TrainingSettings
from .settings.recipe import Recipe

SomeRecipe = TypeVar("SomeRecipe", bound=Recipe)


def run_method(
    build: Callable[[SomeRecipe, Path, Accelerator], Method],
    recipe: SomeRecipe,
    data: Path,
    out: Path,
    *,
    device: str | None = None,
    stop_at: int | None = None,
) -> Progress:
    """Run or resume a recipe. The best weights so far are in `out/weights`."""
    settings = recipe.training
    accelerator = start_accelerator(settings, recipe.seed, device)
    method = build(recipe, data, accelerator)
    run = RunFolder(out, recipe.as_record(), accelerator)
    epoch_steps = max(1, method.examples // (settings.batch_size * accelerator.num_processes * settings.accumulation))
    progress = TrainingLoop(method, settings, accelerator, run, epoch_steps).fit(stop_at)
    if accelerator.is_main_process and progress.best_step:
        TrainingRecord(
            recipe=progress.recipe,
            hardware=describe_hardware(accelerator),
            minutes=round(progress.seconds / 60, 1),
            steps=progress.step,
            best_step=progress.best_step,
            validation=[line for line in progress.log if "validation_loss" in line],
            sources=method.sources,
        ).save(run.weights / TRAINING_FILE)
    accelerator.end_training()
    return progress


def trainable_encoder(model: EncoderSettings, training: TrainingSettings, accelerator: Accelerator) -> StyleEncoder:
    with accelerator.local_main_process_first():  # one download, not one a process
        encoder = StyleEncoder.from_pretrained(
            model.encoder, device="cpu", precision="fp32", dropout=model.dropout, layers=model.layers
        )
    encoder.whitening = None  # it fits the weights as they were
    if model.adapter is None:
        encoder.unfreeze()
    elif encoder.adapter is None:
        encoder.add_adapter(model.adapter)
    elif encoder.adapter != model.adapter:
        raise InputError(f"{model.encoder} already has an adapter ({encoder.adapter}); the recipe must match it.")
    if accelerator.device.type == "cuda":
        fold_in_each_pass(encoder.model)
    elif trains_in_bf16_on_a_cpu(accelerator):
        halve_frozen_weights(encoder.model)
    elif training.int8 and accelerator.device.type == "cpu":
        round_frozen_layers(encoder)
    if training.gradient_checkpointing:
        encoder.model.activation_checkpointing_enable()
    return encoder.to(accelerator.device)
