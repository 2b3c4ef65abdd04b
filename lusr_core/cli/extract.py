from .options import AsJson, Inputs, TextColumn
from .output import print_json, print_table


def extract(inputs: Inputs, as_json: AsJson = False, text_column: TextColumn = None) -> None:
    """Show each document's text as it will be read."""
    from ..documents import read_documents
    from ..prepared import prepare
    from ..text.screening import EMPTY

    rows = []
    for prepared in prepare(read_documents(inputs, text_column=text_column)):
        document, text = prepared.document, prepared.text
        reason = document.reason or (None if text else EMPTY)
        if as_json:
            print_json({"id": document.id, "author": document.author, "reason": reason, "text": text})
        else:
            rows.append({"Document": document.id, "Text": f"Not read. {reason}" if reason else text})
    print_table(rows)
