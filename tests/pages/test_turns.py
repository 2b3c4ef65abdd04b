from contextlib import ExitStack

import gradio as gr
import pytest

from lusr_core.progress import pause
from pages.serving import work
from pages.serving.turns import AT_ONCE, SLICE_SECONDS, QueueFull, Turns


class Waited(Exception):
    pass


def refuse_to_wait(ahead):
    raise Waited(ahead)


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def test_an_essay_passes_the_classes_and_one_of_them_pauses_for_it():
    clock = Clock()
    turns = Turns(clock=clock)
    with ExitStack() as stack:
        *_, last_class = [stack.enter_context(turns.place(refuse_to_wait)) for _ in range(AT_ONCE)]
        with pytest.raises(Waited), turns.place(refuse_to_wait):
            pass
        clock.now += SLICE_SECONDS
        with turns.running(last_class):
            with turns.place(refuse_to_wait), pytest.raises(Waited):
                pause()
            pause()


def test_a_full_queue_refuses_until_a_job_ends_or_fails():
    turns = Turns(places=1)
    with pytest.raises(ZeroDivisionError), turns.place():
        with pytest.raises(QueueFull, match="queue is full"), turns.place():
            pass
        raise ZeroDivisionError
    with turns.place():
        pass


def test_a_visitor_who_leaves_midway_frees_the_place(monkeypatch):
    def steps(job, progress):
        yield from ["first", "second"]

    monkeypatch.setattr(work, "TURNS", Turns(places=1))
    left = work.in_turn(steps)(work.Job(), gr.Progress())
    assert next(left) == "first"
    with pytest.raises(gr.Error, match="queue is full"):
        next(work.in_turn(steps)(work.Job(), gr.Progress()))
    left.close()
    assert next(work.in_turn(steps)(work.Job(), gr.Progress())) == "first"


def test_cancelling_in_the_queue_runs_nothing(monkeypatch):
    class CancelsOnSeeingTheWait(gr.Progress):
        def __call__(self, *arguments, **options):
            job.cancel()

    job, turns = work.Job(), Turns(clock=Clock())
    monkeypatch.setattr(work, "TURNS", turns)
    with ExitStack() as stack:
        for _ in range(AT_ONCE):
            stack.enter_context(turns.place())
        assert work.in_turn(lambda *_: "ran")(job, CancelsOnSeeingTheWait()) == gr.skip()
