from ..text.warnings import counted
from .options import AsJson, AuthorColumn, Device, Inputs, Prompt, TextColumn, read_prompt
from .output import print_json_rows, print_table, share_bar, warn, with_progress


def cluster(
    inputs: Inputs,
    as_json: AsJson = False,
    prompt: Prompt = None,
    text_column: TextColumn = None,
    author_column: AuthorColumn = None,
    device: Device = None,
) -> None:
    """Find the texts that belong together, by style and by shared phrases, and leave the rest ungrouped."""
    from ..examine import Examiner
    from ..groups.search import find_groups
    from ..jobs.source import Corpus
    from ..report.groups import CAUTION, group_rows, membership_rows

    corpus, assignment = Corpus(inputs, text_column, author_column=author_column), read_prompt(prompt)
    documents = list(with_progress(corpus.documents(), "Reading"))
    with share_bar("Grouping"):
        found = find_groups(documents, Examiner(device=device).writer_baseline, prompt=assignment)
    if as_json:
        print_json_rows(result.to_dict() for result in found)
        return
    print_table(membership_rows(found))
    if groups := group_rows(found):
        print()
        print_table(groups)
    warn(f"{counted(len(found), 'text')}: {counted(len(groups), 'group')}. {CAUTION}")
