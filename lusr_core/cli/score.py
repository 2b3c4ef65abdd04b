from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..detect.results import Detection, Verdict
from ..errors import InputError
from ..locations import TRAINERS_PACKAGE
from .corpus import EngineChoice, EngineName, RayAddress, Restart, Workers, choose_engine, write_rows
from .known_texts import Earlier, read_earlier
from .options import (
    DETECTOR_HELP,
    AsJson,
    AuthorColumn,
    CalibrationFile,
    Device,
    FalseAlarmRate,
    Fast,
    Inputs,
    Model,
    Prompt,
    TextColumn,
    check_outside,
    read_prompt,
)
from .output import print_json_rows, print_results, share_bar, warn, with_progress

if TYPE_CHECKING:
    from ..classroom.check import ClassResults
    from ..documents import Document
    from ..jobs.source import Corpus
    from ..jobs.tasks import Engine, Scoring


def score(
    inputs: Inputs,
    as_json: AsJson = False,
    false_alarm_rate: FalseAlarmRate = None,
    text_column: TextColumn = None,
    model: Model = None,
    calibration: CalibrationFile = None,
    device: Device = None,
    detector: Annotated[
        str, typer.Option(metavar="NAME", help=f"A baseline, which gives scores and no flags. {DETECTOR_HELP}")
    ] = "lusr",
    reference: Annotated[
        list[Path] | None, typer.Option(help="For an encoder as --detector: the labelled corpus to look texts up in.")
    ] = None,
    neighbours: Annotated[int, typer.Option(min=1, help="How many of the nearest reference texts vote.")] = 10,
    prompt: Prompt = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Take the input as one class, and write its reports and a CSV here."),
    ] = None,
    keep_repeated: Annotated[
        bool, typer.Option("--keep-repeated", help="With --report: also score text that repeats across the class.")
    ] = False,
    hide_names: Annotated[
        bool, typer.Option("--hide-names", help="With --report: number the students in the reports.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            help="A .jsonl or .parquet file for the rows. A run that was killed goes on.", rich_help_panel="Corpora"
        ),
    ] = None,
    engine: EngineChoice = EngineName.LOCAL,
    ray_address: RayAddress = None,
    workers: Workers = None,
    restart: Restart = False,
    fast: Fast = False,
    author_column: AuthorColumn = None,
    earlier: Earlier = None,
    assignment: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --report: its name in the CSV. By default, the input's.")
    ] = None,
    polishing: Annotated[
        bool | None,
        typer.Option(help="With --report: whether a model may polish the work. It changes advice and order, no score."),
    ] = None,
) -> None:
    """Say whether each text reads as machine-written."""
    if not report and (keep_repeated or hide_names):
        raise InputError("--keep-repeated and --hide-names need --report FOLDER.")
    if not report and (earlier or assignment):
        raise InputError("--earlier and --assignment need --report FOLDER. `lusr examine` takes --earlier alone.")
    if not report and polishing is not None:
        raise InputError("--polishing and --no-polishing need --report FOLDER.")
    if restart and not out:
        raise InputError("--restart needs --out FILE.")
    chosen = choose_engine(engine, ray_address, workers, inputs)
    if (out or engine is EngineName.RAY) and (report or detector != "lusr"):
        raise InputError("--out and --engine ray are for LUSR's scores of a corpus: not for --report or --detector.")
    if detector != "lusr":
        if report:
            raise InputError("A baseline gives no verdicts, so it takes no --report.")
        if model or calibration or false_alarm_rate is not None:
            raise InputError("A baseline has no thresholds, and takes its models as --detector NAME:MODEL.")
        if fast:
            raise InputError("A baseline has no fast mode.")
        if prompt is not None:
            raise InputError("A baseline reads the whole text, so it takes no --prompt.")
        baselines = import_module(f"{TRAINERS_PACKAGE}.commands.baseline_scores")
        baselines.score_with_baseline(
            inputs, as_json, text_column, author_column, device, detector, reference, neighbours
        )
        return
    if reference:
        raise InputError("--reference needs an encoder as --detector, such as sbert.")

    if report:
        _check_report_place(report, inputs)

    from ..jobs.source import Corpus, Position
    from ..jobs.tasks import Scoring

    corpus = Corpus(inputs, text_column, author_column=author_column, streams_json=not report)
    task = Scoring(model, calibration, device, false_alarm_rate, read_prompt(prompt), fast)
    if report:
        work = read_earlier(earlier or [], text_column, author_column)
        name = assignment or (None if hide_names or len(inputs) > 1 else Path(inputs[0]).resolve().stem)
        results = _checked_class(corpus, task, as_json, work, leave_out_repeated=not keep_repeated, assignment=name)
        _write_reports((results.without_names() if hide_names else results).with_policy(polishing), report)
    elif out:
        _score_to_file(corpus, task, chosen, as_json, out, restart)
    elif engine is EngineName.RAY:
        with closing(chosen(task, partial(corpus.batches, Position()))) as outcomes:
            _print((result for outcome in outcomes for result in outcome.results), as_json)
    else:
        _print(task.load().work(corpus.documents()), as_json)


def _print(results: Iterable[Detection], as_json: bool) -> None:
    from ..report.tables import detection_rows
    from ..report.wording import batch_summary

    verdicts: Counter[str] = Counter()

    def counted() -> Iterator[Detection]:
        for result in with_progress(results, "Scoring"):
            verdicts[result.verdict] += 1
            yield result

    shown = print_results(counted(), as_json, detection_rows)
    if as_json:
        return
    if verdicts.total() > 1:
        warn(batch_summary(shown) if len(shown) == verdicts.total() else _corpus_summary(verdicts))
    _advise(verdicts)


def _corpus_summary(verdicts: Counter[str]) -> str:
    flags = sum(count for name, count in verdicts.items() if Verdict(name).is_flag)
    return f"{verdicts.total():,} texts: {flags:,} flagged, {verdicts[Verdict.NOT_SCORED]:,} not scored."


def _advise(verdicts: Iterable[str]) -> None:
    from ..report.policy import advice

    if flag := next((verdict for verdict in map(Verdict, verdicts) if verdict.is_flag), None):
        warn(advice(flag))


def _score_to_file(
    corpus: "Corpus", task: "Scoring", engine: "Engine", as_json: bool, out: Path, restart: bool
) -> None:
    from ..jobs.row_files import is_table
    from ..report.wording import percent

    if not is_table(out):
        raise InputError(f"--out must end in .jsonl or .parquet, which {out} does not.")
    done = write_rows(corpus, task, engine, out, restart, "Scoring", print_json_rows if as_json else None)
    rate, scored = float(done.settings["false-alarm rate"] or 0), done.position.documents - done.without_result
    warn(f"Wrote {out}. {_corpus_summary(done.verdicts)}")
    if rate * scored >= 2:
        warn(
            f"At a {percent(rate)} false-alarm rate, {scored:,} honest texts can get about {rate * scored:,.0f} flags."
        )
    _advise(done.verdicts)


def _checked_class(
    corpus: "Corpus", task: "Scoring", as_json: bool, earlier: list["Document"], **options: Any
) -> "ClassResults":
    from ..examine import Examiner

    check = Examiner(task.detector(), device=task.device).check_class(
        with_progress(corpus.documents(), "Reading"),
        earlier=earlier,
        false_alarm_rate=task.false_alarm_rate,
        prompt=task.prompt,
        **options,
    )
    with share_bar("Checking") if earlier else nullcontext():
        _print(check.run(), as_json)
    return check.results


def _check_report_place(folder: Path, inputs: list[str]) -> None:
    from ..report.class_files import check_report_folder

    check_report_folder(folder)
    check_outside(folder, inputs)


def _write_reports(results: "ClassResults", folder: Path) -> None:
    from ..report.class_files import CLASS_PAGE, write_reports

    write_reports(results, folder)
    if results.repeated:
        warn("Text that repeats across the class was left out. The class's report lists it: check that it is yours.")
    warn(f"Wrote the reports. Start at {folder / CLASS_PAGE}")
