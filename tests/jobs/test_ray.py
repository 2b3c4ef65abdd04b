import ipaddress
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from lusr_core.errors import InputError
from lusr_core.jobs import source
from lusr_core.jobs.job import CorpusJob
from lusr_core.jobs.ray_engine import RayEngine, plan_actors
from lusr_core.jobs.source import Corpus
from lusr_core.jobs.tasks import Scoring

GIGABYTE = 2**30


def own_processes(word=""):
    """Only this test's descendants."""
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            found += [process] * (word in " ".join(process.cmdline()))
    return found


def test_a_private_ray_gives_the_same_rows_though_a_worker_is_killed(write_corpus, tiny_weights):
    count = 8 * source.BATCH_DOCUMENTS
    corpus, task = Corpus([write_corpus(count)]), Scoring(str(tiny_weights))
    actors, addresses, dashboards = [], set(), []

    def kill_the_first_actor(done):
        if done and not actors:
            sockets = [each for process in own_processes("ray") for each in process.net_connections()]
            addresses.update(
                end.ip.removeprefix("::ffff:") for each in sockets for end in (each.laddr, each.raddr) if end
            )
            dashboards.extend(own_processes("dashboard/dashboard.py"))
            actors.extend(own_processes("ray::MapWorker"))
            actors[0].kill()
        elif 0 < done < count:
            actors.extend(own_processes("ray::MapWorker"))

    CorpusJob(corpus, task, Path("ray.jsonl")).run(RayEngine(workers=1), on_progress=kill_the_first_actor)
    CorpusJob(corpus, task, Path("one.jsonl")).run()
    assert Path("ray.jsonl").read_text().splitlines() == Path("one.jsonl").read_text().splitlines()
    assert len({actor.pid for actor in actors}) == 2
    assert {ipaddress.ip_address(address).is_loopback for address in addresses} == {True}
    assert dashboards == []


@pytest.mark.parametrize(
    ("resources", "device", "expected"),
    [
        ({"CPU": 16, "GPU": 4, "memory": 64 * GIGABYTE}, None, (4, 1)),
        ({"CPU": 16, "GPU": 4, "memory": 64 * GIGABYTE}, "cpu", (16, 0)),
        ({"CPU": 16, "memory": 7 * GIGABYTE}, None, (3, 0)),
    ],
)
def test_one_actor_for_each_gpu_or_else_each_core_that_has_memory(resources, device, expected):
    workers, needs = plan_actors(resources, device, None)
    assert (workers, needs["num_gpus"]) == expected


def test_actors_that_could_never_start_are_refused():
    with pytest.raises(InputError, match="needs a GPU, and Ray has 0"):
        plan_actors({"CPU": 2}, "cuda", None)
    with pytest.raises(InputError, match="needs a core, and Ray has 2"):
        plan_actors({"CPU": 2}, None, 3)
    assert plan_actors({"CPU": 2}, None, 3, can_grow=True)[0] == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.txt", "--workers", "2"], "need --engine ray"),
        (["-", "--engine", "ray"], "takes no pipe"),
        (["a.txt", "--engine", "ray", "--report", "reports"], "not for --report"),
    ],
)
def test_options_that_do_not_go_together(lusr, arguments, message):
    run = lusr("score", *arguments)
    assert (run.code, message in run.err) == (1, True)
