from .options import AsJson, AuthorColumn, Inputs, TextColumn
from .output import print_json, print_table


def extract(
    inputs: Inputs, as_json: AsJson = False, text_column: TextColumn = None, author_column: AuthorColumn = None
) -> None:
    """Show each document's text as it will be read."""
    from ..documents import read_documents
    from ..prepared import prepare
    from ..text.screening import EMPTY

    rows = []
    for prepared in prepare(read_documents(inputs, text_column=text_column, author_column=author_column)):
        document, text, warnings = prepared.document, prepared.text, prepared.warnings
        reason = document.reason or (None if text else EMPTY)
        if as_json:
            print_json(
                {"id": document.id, "author": document.author, "reason": reason, "text": text, "warnings": warnings}
            )
        else:
            shown = f"Not read. {reason}" if reason else text
            rows.append({"Document": document.id, "Text": shown, "Warnings": " ".join(warnings)})
    any_warning = any(row["Warnings"] for row in rows)
    print_table(rows if any_warning else [{"Document": row["Document"], "Text": row["Text"]} for row in rows])
