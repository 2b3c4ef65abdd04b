"""What a checkout offers to scripts, as plain data that can be stored and compared.

`offer.json` is this description of the released commit, c5005f9. To describe another release, run this file with that
release first on the path:

    PYTHONPATH=RELEASE python tests/promise/offer.py > offer.json
"""

import ast
import dataclasses
import enum
import inspect
import json
import sys
from importlib import import_module
from pathlib import Path, PurePath
from typing import Literal, get_args, get_origin, get_type_hints

import typer
from gradio_client import Client
from pydantic import BaseModel

import lusr_core
from tests.server import serving

REQUIRED = "<required>"
COMPUTED = "<computed>"

# Beside `lusr_core.__all__`: what the released manual's examples import, and the results that they get back.
IN_THE_MANUAL = [
    "lusr_core.changes.calibration.ChangeCalibration",
    "lusr_core.classroom.check.ClassCheck",
    "lusr_core.classroom.check.ClassResults",
    "lusr_core.classroom.earlier_work.EarlierWork",
    "lusr_core.classroom.results.Entry",
    "lusr_core.classroom.results.RepeatedPassage",
    "lusr_core.courses.course.Course",
    "lusr_core.detect.detector.Refit",
    "lusr_core.detect.results.MarkedPassage",
    "lusr_core.detect.results.Passage",
    "lusr_core.examination.with_overlaps",
    "lusr_core.groups.search.find_groups",
    "lusr_core.match.results.Neighbour",
    "lusr_core.overlap.search.find_overlaps",
    "lusr_core.report.class_files.write_reports",
    "lusr_core.signals.interface.scored_passages",
    "lusr_core.text.own_words.LeftOut",
    "lusr_core.writers.baseline.Comparison",
    "lusr_core.writers.baseline.Standing",
    "lusr_core.writers.baseline.WriterBaseline",
]

# The settings are promised, and the modules that hold them are not.
RECIPES = [
    "trainers.paraphrasing.recipe.ParaphraseRecipe",
    "trainers.evaluation.hold_out.HoldOutPlan",
    "trainers.evaluation.sweep.SweepRecipe",
    "trainers.settings.change.ChangeRecipe",
    "trainers.settings.change.PairRecipe",
    "trainers.settings.change.PunctuationRecipe",
    "trainers.settings.change.StretchRecipe",
    "trainers.settings.recipe.ClassifierRecipe",
    "trainers.settings.recipe.ContrastRecipe",
    "trainers.settings.recipe.DetectorRecipe",
    "trainers.settings.recipe.InversionRecipe",
    "trainers.settings.recipe.ProtoNetRecipe",
    "trainers.settings.sentences.FusionRecipe",
    "trainers.settings.sentences.NgramRecipe",
    "trainers.settings.sentences.TaggerRecipe",
]


def resolve(path):
    module, _, name = path.rpartition(".")
    return getattr(import_module(module), name)


def plain(value):
    """A default as JSON holds it. One that JSON cannot hold is only known to exist."""
    if value is inspect.Parameter.empty:
        return REQUIRED
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, PurePath):
        return COMPUTED if value.is_absolute() else value.as_posix()
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    return value if isinstance(value, str | int | float | None) else COMPUTED


def parameters(function):
    """Each parameter's default, and its position unless it can only be given by keyword."""
    found = {}
    given = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for position, parameter in enumerate(given):
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            found[parameter.name] = {"default": plain(parameter.default)}
            if parameter.kind != parameter.KEYWORD_ONLY:
                found[parameter.name]["position"] = position
    return found


def python_name(path):
    """A function's parameters; or a class's values, or its constructor, methods and attributes."""
    thing = resolve(path)
    if not inspect.isclass(thing):
        return {"parameters": parameters(thing)}
    if issubclass(thing, BaseException):
        return {"bases": [base.__name__ for base in thing.__mro__[1:]]}
    own = [base for base in thing.__mro__ if base.__module__.startswith("lusr_core")]
    attributes = {name for base in own for name in vars(base)}
    attributes.update(name for base in own for name in _set_on_self(base))
    if dataclasses.is_dataclass(thing):
        attributes.update(field.name for field in dataclasses.fields(thing))
    if issubclass(thing, BaseModel):
        attributes = attributes - {"model_config"} | set(thing.model_fields)
    public = sorted(name for name in attributes if not name.startswith("_"))
    methods = [name for name in public if _is_method(getattr(thing, name, None))]
    found = {
        "attributes": public,
        "methods": {name: {"parameters": parameters(getattr(thing, name))} for name in methods},
    }
    if issubclass(thing, enum.Enum):
        return found | {"values": {member.name: member.value for member in thing}}
    return found | {"parameters": parameters(thing)}


def _set_on_self(kind):
    for node in ast.walk(ast.parse(inspect.getsource(kind))):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self":
            yield node.attr


def _is_method(attribute):
    return inspect.isfunction(attribute) or inspect.ismethod(attribute)


def commands():
    """`lusr` and each of its commands, with their arguments by position and their flags by name."""
    root = typer.main.get_command(resolve("lusr_core.cli.main.app"))
    found = {"lusr": root} | {f"lusr {name}": command for name, command in root.commands.items()}
    return {name: {"parameters": _command_parameters(command)} for name, command in found.items()}


def _command_parameters(command):
    found, arguments = {}, 0
    for parameter in command.params:
        described = {
            "default": REQUIRED if parameter.required else plain(parameter.default),
            "repeats": bool(parameter.multiple or parameter.nargs == -1),
            "takes a value": not getattr(parameter, "is_flag", False),
        }
        if choices := _choices(get_type_hints(command.callback).get(parameter.name)):
            described["choices"] = choices
        if parameter.param_type_name == "argument":
            arguments += 1
            found[f"argument {arguments}"] = described
        else:
            found |= dict.fromkeys([*parameter.opts, *parameter.secondary_opts], described)
    return found


def routes(url):
    """The named routes of a running app, as `gradio_client` sees them."""
    client = Client(url, verbose=False, analytics_enabled=False)
    named = client.view_api(print_info=False, return_format="dict")["named_endpoints"]
    return {
        name: {
            "parameters": {
                parameter["parameter_name"]: {
                    "default": parameter["parameter_default"] if parameter["parameter_has_default"] else REQUIRED,
                    "position": position,
                }
                for position, parameter in enumerate(route["parameters"])
            }
        }
        for name, route in named.items()
    }


def recipes():
    return {path.rpartition(".")[2]: settings(resolve(path)) for path in RECIPES}


def settings(model):
    """A recipe's settings with their defaults and choices. A section has settings of its own."""
    found = {}
    for name, field in model.model_fields.items():
        default = REQUIRED if field.is_required() else plain(field.get_default(call_default_factory=True))
        found[name] = {"default": default}
        if choices := _choices(field.annotation):
            found[name]["choices"] = choices
        for hint in _hints_within(field.annotation):
            if inspect.isclass(hint) and issubclass(hint, BaseModel):
                found[name] |= settings(hint)
    return {"parameters": found}


def _choices(annotation):
    found = []
    for hint in _hints_within(annotation):
        if get_origin(hint) is Literal:
            found += get_args(hint)
        elif inspect.isclass(hint) and issubclass(hint, enum.Enum):
            found += [member.value for member in hint]
    return found


def _hints_within(hint):
    yield hint
    for argument in get_args(hint):
        yield from _hints_within(argument)


def broken(promised, offered, where=""):
    """One line for each part of `promised` that `offered` lacks or changes. Additions break nothing if optional."""
    if isinstance(promised, list):
        return [f"{where}: {item!r} is gone" for item in promised if item not in offered]
    if not isinstance(promised, dict):
        return [] if promised == offered else [f"{where}: was {promised!r}, is {offered!r}"]
    faults = []
    for name, part in promised.items():
        if name not in offered:
            faults.append(f"{where}: {name} is gone")
        elif name == "default" and not where.endswith("parameters"):
            if part not in (REQUIRED, offered[name]) and not (part == COMPUTED and offered[name] != REQUIRED):
                faults.append(f"{where}: the default was {part!r}, is {offered[name]!r}")
        else:
            faults += broken(part, offered[name], f"{where} > {name}")
    if where.endswith("parameters"):
        new = [name for name, part in offered.items() if name not in promised and part["default"] == REQUIRED]
        faults += [f"{where}: {name} is new and required" for name in new]
    return faults


def _describe_release():
    root = Path(lusr_core.__file__).parents[1]
    public = [f"lusr_core.{name}" for name in lusr_core.__all__]
    with serving([sys.executable, "-m", "lusr_core"], cwd=root, stdout=sys.stderr) as url:
        offered_routes = routes(url)
    return {
        "all": lusr_core.__all__,
        "python": {path: python_name(path) for path in public + IN_THE_MANUAL},
        "commands": commands(),
        "routes": offered_routes,
        "recipes": recipes(),
    }


if __name__ == "__main__":
    parts = []
    for title, part in _describe_release().items():
        if isinstance(part, dict):  # a line for each name keeps the file short and easy to search
            lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in part.items())
            parts.append(f' "{title}": {{\n{lines}\n }}')
        else:
            parts.append(f' "{title}": {json.dumps(part)}')
    print("{\n" + ",\n".join(parts) + "\n}")
