"""Run a task on Ray Data: one reader beside the command, and one model in each actor.

A row of the dataset is a whole batch, pickled, so that the actors get just the batches that one process would.
"""

import logging
import os
import pickle
import warnings
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..errors import InputError, LusrError
from .ray_session import ray_session
from .tasks import Batches, BatchResults, Task, Worker

# A cluster's workers do not inherit the command's environment.
_PASSED_ON = ["LUSR_PRECISION"]
_ACTOR_BYTES = 2 * 2**30
# A batch that kills every worker it meets must end the run, which can then be resumed.
_RETRIES = 5
_BYTES_IN_FLIGHT_AN_ACTOR = 2**23


@dataclass(frozen=True)
class RayEngine:
    address: str | None = None
    """Of a cluster. Without one, a local Ray is started."""
    workers: int | None = None

    def __call__(self, task: Task, batches: Batches) -> Generator[BatchResults, None, None]:
        with ray_session(self.address):
            import ray

            settings = None
            try:
                for block in self._dataset(task, batches).iter_batches(batch_size=1, prefetch_batches=0):
                    outcome = pickle.loads(block["item"][0])
                    if isinstance(outcome, LusrError):
                        raise outcome
                    settings = settings or outcome.settings
                    if other := outcome.differences(settings):
                        raise InputError(f"The cluster's nodes differ in their {other}, so their rows would too.")
                    yield outcome
            except ray.exceptions.RayError as error:
                raise LusrError(f"Ray could not finish the job: {error}") from error

    def _dataset(self, task: Task, batches: Batches) -> Any:
        import ray.data

        workers, needs = plan_actors(ray.cluster_resources(), task.device, self.workers, can_grow=bool(self.address))
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        context.execution_options.preserve_order = True
        context.execution_options.resource_limits = ray.data.ExecutionResources.for_limits(
            object_store_memory=(workers + 1) * _BYTES_IN_FLIGHT_AN_ACTOR
        )
        context.target_max_block_size = 1  # so that a block is one row
        here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
        read = ray.data.read_datasource(_source(batches), override_num_blocks=1, num_cpus=0, label_selector=here)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")  # retries have no other setting
            return read.map_batches(
                Actor,
                fn_constructor_args=[
                    task,
                    os.getcwd(),
                    {name: os.environ[name] for name in _PASSED_ON if name in os.environ},
                ],
                compute=ray.data.ActorPoolStrategy(size=workers),
                max_task_retries=_RETRIES,
                **needs,
            )


def plan_actors(
    resources: dict[str, float], device: str | None, workers: int | None, can_grow: bool = False
) -> tuple[int, dict[str, Any]]:
    """How many actors, and what each reserves: a GPU if there are any, or else a core."""
    gpus, cores = int(resources.get("GPU", 0)), int(resources.get("CPU", 0))
    if device not in (None, "cpu", "cuda"):
        raise InputError("Ray gives each worker its GPU, so --device can be only cuda or cpu.")
    on_gpus = device == "cuda" or (device is None and gpus > 0)
    room = gpus if on_gpus else cores
    if (workers or 1) > room and not can_grow:
        raise InputError(f"Each worker needs a {'GPU' if on_gpus else 'core'}, and Ray has {room}.")
    usual = room if on_gpus else min(room, int(resources.get("memory", 0)) // _ACTOR_BYTES)
    return workers or max(1, usual), {"num_cpus": 1, "num_gpus": int(on_gpus)}


class Actor:
    def __init__(self, task: Task, folder: str, variables: dict[str, str]) -> None:
        self._task = task
        os.environ.update(variables)
        if os.path.isdir(folder):  # for a model given by a relative path
            os.chdir(folder)

    @cached_property
    def _worker(self) -> Worker:
        return self._task.load()

    def __call__(self, block: dict[str, Any]) -> dict[str, list[bytes]]:
        """Our own errors travel as rows, so that they arrive in order and without Ray's traceback."""
        return {"item": [pickle.dumps(self._outcome(pickle.loads(item))) for item in block["item"]]}

    def _outcome(self, batch: Any) -> BatchResults | LusrError:
        try:
            return batch if isinstance(batch, LusrError) else self._worker.run(batch)
        except LusrError as error:
            return error


def _source(batches: Batches) -> Any:
    import pyarrow as pa
    from ray.data import Datasource, ReadTask
    from ray.data.block import BlockMetadata

    folder = os.getcwd()

    def read() -> Iterator[Any]:
        """Run again after a crash, it gives the same blocks, and Ray drops those that it has."""
        os.chdir(folder)
        for item in _with_error(batches):
            yield pa.table({"item": [pickle.dumps(item)]})

    class BatchSource(Datasource):
        def estimate_inmemory_data_size(self) -> None:
            return None

        def get_read_tasks(self, *arguments: Any, **options: Any) -> list[ReadTask]:
            return [ReadTask(read, BlockMetadata(num_rows=None, size_bytes=None, input_files=None, exec_stats=None))]

    return BatchSource()


def _with_error(items: Callable[[], Iterator[object]]) -> Iterator[object]:
    try:
        yield from items()
    except LusrError as error:
        yield error
