"""Twenty simultaneous `gradio_client` users on a server that this starts, on loopback.

`python benchmarks/many_users.py [ROUNDS [QUEUE_SIZE]]`, from the checkout. Every round brings twenty new clients.
QUEUE_SIZE is at least 5. Exits 1 if anyone gets neither their own result nor the queue's message, if memory keeps
growing, or if an essay has to wait for long jobs.
"""

import json
import statistics
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import Any

from gradio_client import Client
from made_up import made_up_text
from running_app import running_app

from lusr_core import ZeroShotDetector
from lusr_core.documents.limits import MEGABYTE

USERS = 20
ROUNDS = 12
WORDS = 200
MAX_LATE_GROWTH = 0.03

_RATES = (0.01, 0.02, 0.05)


def request_of(user: int) -> tuple[str, float]:
    return made_up_text(user, WORDS + user), _RATES[user % len(_RATES)]


def connect(url: str) -> Client:
    return Client(url, verbose=False, analytics_enabled=False, httpx_kwargs={"timeout": 120})


def visit(url: str, together: threading.Barrier, expected: list[dict[str, Any]], user: int) -> tuple[str, float]:
    with closing(connect(url)) as client:
        together.wait(300)
        start = time.perf_counter()
        try:
            row = client.predict(*request_of(user), api_name="/score")
            outcome = "right" if row == expected[user] else "wrong"
        except Exception as error:
            outcome = "refused" if "queue is full" in str(error) else f"failed ({error})"
        return outcome, time.perf_counter() - start


def essay_beside_long_jobs(url: str) -> tuple[float, bool]:
    """Its seconds, and whether all four long jobs were still at work when it was done."""
    with closing(connect(url)) as client:
        long_jobs = [client.submit(made_up_text(seed, 300_000), api_name="/score") for seed in range(4)]
        time.sleep(5)
        start = time.perf_counter()
        client.predict(*request_of(0), api_name="/score")
        return time.perf_counter() - start, not any(job.done() for job in long_jobs)


def main(rounds: int, queue_size: int | None) -> int:
    detector = ZeroShotDetector.from_pretrained()
    results = (detector.score(text, false_alarm_rate=rate) for text, rate in map(request_of, range(USERS)))
    expected = [json.loads(json.dumps(result.to_dict() | {"text": result.text})) for result in results]
    outcomes: Counter[str] = Counter()
    memory = []
    start = time.perf_counter()
    with running_app(*["--queue-size", str(queue_size)] if queue_size else []) as (url, process):
        print(f"Page after {time.perf_counter() - start:.1f} s ({sum(process.cpu_times()[:2]):.1f} s of CPU)")
        with closing(connect(url)) as client:
            client.predict(*request_of(0), api_name="/score")
            print(f"First result after {time.perf_counter() - start:.1f} s")
            client.predict(*request_of(0), api_name="/changes")  # the last model to be loaded
        for number in range(1, rounds + 1):
            with ThreadPoolExecutor(USERS) as pool:
                visits = list(pool.map(partial(visit, url, threading.Barrier(USERS), expected), range(USERS)))
            outcomes.update(outcome for outcome, _ in visits)
            memory.append(process.memory_info().rss / MEGABYTE)
            slowest = max(seconds for _, seconds in visits)
            print(f"Round {number}: slowest {slowest:.1f} s, server {memory[-1]:.0f} MB", flush=True)
        seconds, passed = essay_beside_long_jobs(url)
    third = max(1, rounds // 3)
    growth = statistics.median(memory[-third:]) / statistics.median(memory[-2 * third : -third] or memory) - 1
    print(f"{dict(outcomes)}; memory grew {growth:.1%} from the middle third of the rounds to the last")
    print(f"One essay beside four texts of 300,000 words: {seconds:.1f} s, {'before' if passed else 'after'} them")
    is_right = outcomes["right"] > 0 and set(outcomes) <= {"right", "refused"}
    return int(not (is_right and passed and growth < MAX_LATE_GROWTH))


if __name__ == "__main__":
    numbers = list(map(int, sys.argv[1:]))
    sys.exit(main(numbers[0] if numbers else ROUNDS, numbers[1] if numbers[1:] else None))
