"""Assemble the tabs and start the server."""

import datetime
import os
import sys
import threading
import time
import webbrowser
from pathlib import Path

import gradio as gr
from starlette.middleware import Middleware
from starlette.routing import Route

from lusr_core.api.access import Gate
from lusr_core.api.routes import create_api
from lusr_core.changes.detector import StyleChangeDetector
from lusr_core.courses.shelf import courses_folder
from lusr_core.detect.detector import ZeroShotDetector
from lusr_core.documents.limits import MAX_FILE_BYTES
from lusr_core.errors import InputError
from lusr_core.examine import Examiner
from lusr_core.locations import ASSETS
from lusr_core.match.detector import FewShotDetector
from lusr_core.report.templates import render

from .serving import api, visitors
from .serving.disconnects import QuietDisconnects
from .serving.own_files import own_folder, tend
from .serving.owners import INVITATION
from .serving.request_limits import RequestLimits
from .serving.shelves import LOOPBACK, has_courses, is_shared
from .serving.sign_in import NoteAddress, sign_in_options
from .serving.staying_local import NO_SPELLCHECK_SCRIPT, refuse_to_fetch
from .serving.turns import DEFAULT_PLACES
from .serving.warming import AppExaminer
from .serving.work import INSTANT, TURNS, http_turn, in_background
from .serving.zero_gpu import Lent, is_zero_gpu, lent_scorer
from .tabs import (
    about,
    benchmarks,
    changes,
    classroom,
    compare,
    corpus,
    course,
    detect,
    explore,
    family,
    probes,
    same_author,
)
from .widgets.workspace import Workspace

FILE_SECONDS_VARIABLE = "LUSR_FILE_SECONDS"

_FILE_SECONDS = 3600
_SWEEP_SECONDS = 300
# Events that take no turn, such as opening a row, have threads of their own.
_LIGHT_THREADS = 16
_LIGHT_EVENTS_OF_A_KIND = 4
_LIGHT_EVENTS_WAITING = 256

# System fonts: Gradio's default would be fetched from another site.
_THEME = gr.themes.Base(
    primary_hue="indigo",
    neutral_hue="slate",
    radius_size="lg",
    font=["system-ui", "sans-serif"],
    font_mono=["ui-monospace", "monospace"],
).set(
    button_primary_background_fill="*primary_600",
    input_border_width="1px",
    checkbox_border_color_dark="*neutral_400",
    block_info_text_color="*neutral_500",
    block_title_text_weight="600",
)


def build_app(
    detector: Examiner | ZeroShotDetector,
    weights: Path | None = None,
    matcher: FewShotDetector | None = None,
    splitter: StyleChangeDetector | None = None,
) -> gr.Blocks:
    """From an examiner, or from loaded models. `weights` is the folder that the About tab describes."""
    examiner = detector
    if not isinstance(examiner, Examiner):
        examiner = Examiner(examiner, style_model=matcher, change_model=splitter)
    kept = _file_seconds()
    with gr.Blocks(title="LUSR", analytics_enabled=False, delete_cache=(max(1, kept // 4), kept)) as app:
        gr.HTML(render("header.html", on_a_space="SPACE_ID" in os.environ))
        workspace = Workspace(examiner)
        with gr.Tab("Detect"):
            detect.build_tab(examiner, workspace)
        with gr.Tab("Class"):
            classroom.ClassroomTab(examiner, workspace)
        with gr.Tab("Course") as tab:
            workspace.ownership.panel.render()
            course.CourseTab(tab, examiner, workspace)
        with gr.Tab("Corpus"):
            corpus.CorpusTab(examiner, workspace)
        with gr.Tab("Compare"), gr.Tabs():
            with gr.Tab("Known texts"):
                compare.build_tab(examiner, workspace)
            with gr.Tab("Which model?"):
                family.build_tab(examiner, workspace)
            with gr.Tab("Same author?"):
                same_author.build_tab(examiner)
        with gr.Tab("Style changes"):
            changes.build_tab(examiner, workspace)
        with gr.Tab("Explore") as tab:
            explore.build_tab(tab, examiner, workspace.own_sets, workspace)
        with gr.Tab("Research") as research, gr.Tabs():
            with gr.Tab("Probes"):
                probes.build_tab(research, examiner)
            with gr.Tab("Benchmarks") as tab:
                benchmarks.build(tab)
        with gr.Tab("About"):
            about.build_tab(examiner, weights or examiner.weights, workspace)
        api.add_routes(examiner)
        app.load(None, js=NO_SPELLCHECK_SCRIPT, **INSTANT)
    return app


def serve(
    host: str | None = None,
    port: int | None = None,
    model: str | None = None,
    calibration: Path | None = None,
    device: str | None = None,
    style_model: str | None = None,
    change_model: str | None = None,
    password: str | None = None,
    queue_size: int | None = None,
    open_browser: bool = False,
) -> None:
    """Without a host, Gradio listens on loopback, or where a Space tells it to."""
    password = os.environ.get("LUSR_PASSWORD") if password is None else password
    lent = lent_scorer(model) if is_zero_gpu() else None
    models = AppExaminer(
        model,
        calibration=calibration,
        style_model=style_model,
        change_model=change_model,
        device="cpu" if lent else device,
    )
    with own_folder() as folder:
        app = launch(models, host, port, password, queue_size, lent)
        link = announce(app)
        threading.Thread(target=_sweep, args=[app, folder], daemon=True).start()
        if open_browser and _has_screen():  # a browser may not return until it is closed
            in_background(lambda: webbrowser.open(link))
        _warm(models, app)
        app.block_thread()


def launch(
    models: AppExaminer,
    host: str | None = None,
    port: int | None = None,
    password: str | None = None,
    queue_size: int | None = None,
    lent: Lent | None = None,
) -> gr.Blocks:
    """Returns once the page is served, with no model loaded yet."""
    if password is not None and not password.strip():
        raise InputError("The password is empty. Set one, or leave out --password and LUSR_PASSWORD.")
    gate = Gate(password) if password else None
    models.lent = lent
    app = build_app(models)
    http = create_api(models, gate, http_turn)
    visitors.keep_uploads_apart()
    refuse_to_fetch()
    TURNS.places = queue_size or DEFAULT_PLACES
    try:
        app.queue(max_size=_LIGHT_EVENTS_WAITING, default_concurrency_limit=_LIGHT_EVENTS_OF_A_KIND).launch(
            server_name=host,
            server_port=port,
            share=False,
            quiet=True,
            theme=_THEME,
            css_paths=ASSETS / "style.css",
            max_file_size=MAX_FILE_BYTES,
            app_kwargs={
                "middleware": [Middleware(QuietDisconnects), Middleware(NoteAddress), Middleware(RequestLimits)],
                "routes": [Route("/v1/{rest:path}", http), Route("/health", http)],
            },
            max_threads=TURNS.places + _LIGHT_THREADS,
            state_session_capacity=visitors.MOST_KEPT,
            run_history=False,
            enable_monitoring=False,
            footer_links=["api"],
            ssr_mode=False,
            _frontend=False,  # skips a check of the page that gives a busy computer only three seconds
            prevent_thread_lock=True,
            **(sign_in_options(gate) if gate else {}),
        )
    except OSError as error:
        raise InputError(f"Cannot listen on {host or 'loopback'}, port {port or 'any'}. Try another --port.") from error
    return app


def announce(app: gr.Blocks) -> str:
    """Returns the link for whoever started the server."""
    folder, link = courses_folder(), app.local_url
    if folder and (has_courses(folder) or not is_shared(app)):
        link = INVITATION.issue(app.local_url)
    print(f"LUSR is running at {app.local_url if is_shared(app) else link}", flush=True)
    if is_shared(app) and link != app.local_url:
        print(f"Keep this link to yourself. It opens the courses that you kept on this computer: {link}", flush=True)
    if not (app.auth or "SPACE_ID" in os.environ or app.server_name in LOOPBACK):
        print("Anyone who can reach this address can use LUSR. Set LUSR_PASSWORD to keep others out.", file=sys.stderr)
    return link


def _sweep(app: gr.Blocks, folder: Path) -> None:
    while True:
        time.sleep(_SWEEP_SECONDS)
        visitors.forget_the_departed(app.state_holder, datetime.datetime.now())
        if app.is_running:
            tend(folder, _file_seconds())


def _warm(models: AppExaminer, app: gr.Blocks) -> None:
    """A model that cannot be loaded stops the server."""
    # Not the main thread, where a ZeroGPU Space intercepts torch.
    warmed = in_background(lambda: models.warm((ASSETS / "examples" / "essay.txt").read_text(encoding="utf-8")))
    try:
        warmed.result()
    except BaseException:
        app.close(verbose=False)
        raise
    print("The models are ready.", file=sys.stderr)


def _has_screen() -> bool:
    """Without one, Python would start a text browser in the app's own terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def _file_seconds() -> int:
    given = os.environ.get(FILE_SECONDS_VARIABLE) or str(_FILE_SECONDS)
    if not given.isdecimal() or not int(given):
        raise InputError(f"{FILE_SECONDS_VARIABLE} must be a whole number of seconds, such as 3600.")
    return int(given)
