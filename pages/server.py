"""Assemble the tabs and start the server."""

import os
from pathlib import Path

import gradio as gr

from lusr_core.detectors.few_shot import FewShotDetector
from lusr_core.detectors.style_change import StyleChangeDetector
from lusr_core.detectors.zero_shot import ZeroShotDetector
from lusr_core.documents.limits import MAX_FILE_BYTES
from lusr_core.encoder.hub import locate
from lusr_core.errors import InputError
from lusr_core.locations import ASSETS, DETECTOR_WEIGHTS
from lusr_core.report.templates import render

from . import about, api, benchmarks, changes, classroom, compare, detect, explore, probes

_CACHE_SECONDS = 3600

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
    block_info_text_color="*neutral_500",
    block_title_text_weight="600",
)


def build_app(
    detector: ZeroShotDetector,
    weights: Path,
    matcher: FewShotDetector | None = None,
    splitter: StyleChangeDetector | None = None,
) -> gr.Blocks:
    matcher = matcher or FewShotDetector(detector.encoder)
    splitter = splitter or StyleChangeDetector.from_pretrained(device=str(detector.encoder.device))
    with gr.Blocks(title="LUSR", analytics_enabled=False, delete_cache=(_CACHE_SECONDS // 4, _CACHE_SECONDS)) as app:
        gr.HTML(render("header.html", on_a_space="SPACE_ID" in os.environ))
        with gr.Tab("Detect"):
            detect.build(detector)
        with gr.Tab("Class"):
            classroom.ClassTab(detector, splitter)
        with gr.Tab("Compare"):
            own_sets = compare.build(matcher)
        with gr.Tab("Style changes"):
            changes.build(splitter, detector)
        with gr.Tab("Explore") as tab:
            explore.build(tab, matcher, detector, own_sets)
        with gr.Tab("Probes") as tab:
            probes.build(tab, matcher.encoder)
        with gr.Tab("Benchmarks") as tab:
            benchmarks.build(tab)
        with gr.Tab("About"):
            about.build(detector, weights)
        api.build(detector, matcher, splitter)
    return app


def serve(
    host: str | None = None,
    port: int | None = None,
    model: str | None = None,
    calibration: Path | None = None,
    device: str | None = None,
    style_model: str | None = None,
    change_model: str | None = None,
) -> None:
    """Without a host, Gradio listens on loopback, or where a Space tells it to."""
    detector = ZeroShotDetector.from_pretrained(model, calibration=calibration, device=device)
    # A detector of the user's own compares with its own encoder, as `lusr match --model` does.
    matcher = None if model and not style_model else FewShotDetector.from_pretrained(style_model, device=device)
    splitter = StyleChangeDetector.from_pretrained(change_model, device=device)
    app = build_app(detector, locate(model or DETECTOR_WEIGHTS), matcher, splitter)
    try:
        app.launch(
            server_name=host,
            server_port=port,
            share=False,
            theme=_THEME,
            css_paths=ASSETS / "style.css",
            max_file_size=MAX_FILE_BYTES,
            run_history=False,
            enable_monitoring=False,
            footer_links=["api"],
            ssr_mode=False,
        )
    except OSError as error:
        raise InputError(f"Cannot listen on {host or 'loopback'}, port {port or 'any'}. Try another --port.") from error
