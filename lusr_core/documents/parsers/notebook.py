"""Jupyter notebooks: the Markdown cells are the prose. Outputs are a program's, and are not read."""

import json
from html import escape

from ...errors import InputError
from ..reading import Reading
from .flow import Flow
from .html import add_page, parse_page
from .markdown import as_html


def read(data: bytes) -> Reading:
    notebook = json.loads(data)
    if not isinstance(notebook, dict) or "cells" not in notebook:
        raise InputError("This is not a notebook of Jupyter 4 or later. Open it in Jupyter, and save it again.")
    flow = Flow()
    for cell in notebook["cells"]:
        source = "".join(cell.get("source", ""))
        page = as_html(source) if cell.get("cell_type") == "markdown" else f"<pre>{escape(source)}</pre>"
        add_page(flow, parse_page(page.encode(errors="replace")))
    return flow.reading()
