"""Each visible sheet of a workbook as CSV, so that one reader finds the header of every table."""

import csv
import io

import openpyxl

from ...text.blocks import Block, BlockKind
from ..reading import Reading


def read(data: bytes) -> Reading:
    sheets = []
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some programs declare a size that leaves rows out
            text = io.StringIO()
            rows = sheet.iter_rows(values_only=True)
            csv.writer(text, quoting=csv.QUOTE_ALL).writerows([_cell(value) for value in row] for row in rows)
            sheets.append(Block(BlockKind.TABLE, text.getvalue()))
    return Reading(sheets)


def _cell(value: object) -> str:
    return "" if value is None else str(value).replace("_x000D_", "")  # Excel's escape for a carriage return
