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
) -> None:
    """Start the app."""
    warn("Starting LUSR...")
    import_module(f"{PAGES_PACKAGE}.server").serve(host, port, model, calibration, device, style_model, change_model)
