import gc
import signal
from importlib import import_module
from typing import Annotated

import typer

from ..locations import PAGES_PACKAGE
from .options import CalibrationFile, Device, Model
from .output import warn


def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. The default admits only this computer.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the first free one from 7860.")
    ] = None,
    model: Model = None,
    calibration: CalibrationFile = None,
    device: Device = None,
    style_model: Annotated[
        str | None, typer.Option(help="The weights behind Compare. By default --model, or else the shipped ones.")
    ] = None,
    change_model: Annotated[str | None, typer.Option(help="The weights behind Style changes.")] = None,
    password: Annotated[
        str | None, typer.Option(help="Ask visitors for it. LUSR_PASSWORD does the same, and stays out of `ps`.")
    ] = None,
    queue_size: Annotated[
        int | None, typer.Option(min=1, help="How many jobs may run or wait before more are refused. By default 32.")
    ] = None,
    open_browser: Annotated[bool, typer.Option("--open/--no-open", help="Open the app in the browser.")] = False,
) -> None:
    """Start the app."""
    warn("Starting LUSR...")
    gc.disable()  # the imports make many objects and little garbage, so collecting only slows them
    try:
        server = import_module(f"{PAGES_PACKAGE}.server")
    finally:
        gc.freeze()
        gc.enable()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as on Ctrl-C, the app then deletes its uploads
    server.serve(host, port, model, calibration, device, style_model, change_model, password, queue_size, open_browser)
