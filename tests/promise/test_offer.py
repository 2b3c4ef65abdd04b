"""Today's code still offers everything that the release did. `offer.json` is a record: never edit it to pass."""

import json
from pathlib import Path

import pytest

import lusr_core
from tests.promise import offer

RELEASED = json.loads(Path(__file__).with_name("offer.json").read_text(encoding="utf-8"))


# Each was given up on purpose, and the changelog says what to do instead.
WITHDRAWN = {
    "lusr_core.FewShotDetector > attributes: 'embedder' is gone",
    "lusr_core.StyleEncoder > attributes: 'state' is gone",
    "lusr_core.ZeroShotDetector > attributes: 'fast_path' is gone",
    "lusr_core.classroom.check.ClassResults > parameters: mask is new and required",
    "lusr_core.writers.baseline.WriterBaseline > attributes: 'embedder' is gone",
    "lusr_core.classroom.results.Entry > parameters: examination is new and required",
    "lusr_core.classroom.results.Entry > parameters > position > position: was 9, is 5",
    *(
        f"lusr_core.classroom.results.Entry > parameters: {name} is gone"
        for name in ("document", "result", "copied", "baseline", "overlap")
    ),
}
CALLBACKS = tuple(f"parameters: {name} is gone" for name in ("on_batch", "on_share", "on_compared"))


def test_the_package_exports_the_released_names():
    assert offer.broken(RELEASED["all"], lusr_core.__all__) == []


@pytest.mark.parametrize("path", RELEASED["python"])
def test_a_public_name_keeps_its_signatures_and_fields(path):
    faults = set(offer.broken(RELEASED["python"][path], offer.python_name(path), path)) - WITHDRAWN
    assert {fault for fault in faults if not fault.endswith(CALLBACKS)} == set()


def test_every_command_keeps_its_arguments_and_flags():
    assert offer.broken(RELEASED["commands"], offer.commands()) == []


def test_every_route_keeps_its_parameters(app_url):
    assert offer.broken(RELEASED["routes"], offer.routes(app_url)) == []


@pytest.mark.parametrize("name", RELEASED["recipes"])
def test_a_recipe_keeps_its_settings_and_their_defaults(name):
    assert offer.broken(RELEASED["recipes"][name], offer.recipes()[name], name) == []


@pytest.mark.parametrize(
    ("later", "fault"),
    [
        (lambda text, rate=0.01, fast=False, *, prompt=None, device=None: None, None),
        (lambda text="", rate=0.01, prompt=None: None, None),
        (lambda text, rate=0.01: None, "prompt is gone"),
        (lambda text, rate=0.05, *, prompt=None: None, "the default was 0.01, is 0.05"),
        (lambda text, rate, *, prompt=None: None, "the default was 0.01, is '<required>'"),
        (lambda text, *, rate=0.01, prompt=None: None, "position is gone"),
        (lambda text, fast=False, rate=0.01, *, prompt=None: None, "was 1, is 2"),
        (lambda text, rate=0.01, *, prompt=None, device: None, "device is new and required"),
    ],
)
def test_the_comparison_allows_additions_and_nothing_else(later, fault):
    promised = {"parameters": offer.parameters(lambda text, rate=0.01, *, prompt=None: None)}
    faults = offer.broken(promised, {"parameters": offer.parameters(later)})
    assert [line.rpartition(": ")[2] for line in faults] == ([fault] if fault else [])
