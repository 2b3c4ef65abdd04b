from pathlib import Path
from typing import Annotated

import typer

from lusr_core.cli.options import Device, Inputs, TextColumn
from lusr_core.cli.output import print_json, print_table, share_bar, warn
from lusr_core.errors import InputError


def probe(
    inputs: Inputs,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="[LABEL=]NAME", help="An encoder; repeat it for more. By default, the style weights."),
    ] = None,
    limit: Annotated[int | None, typer.Option(min=50, help="Use at most this many sentences; by default, 700.")] = None,
    chi_squared: Annotated[
        bool, typer.Option("--chi-squared", help="Instead, test each marker against a PAN corpus's author changes.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as one JSON object.")] = False,
    out: Annotated[
        Path | None, typer.Option(help="A .json file for the figures. The probes' chart goes beside it.")
    ] = None,
    text_column: TextColumn = None,
    device: Device = None,
) -> None:
    """Measure how well each punctuation marker can be read from each layer of an encoder."""
    if out and out.suffix != ".json":
        raise InputError("--out takes a .json file.")
    if chi_squared:
        _associate([Path(given) for given in inputs], as_json, out)
        return

    from lusr_core.datasets.corpus import corpus_name
    from lusr_core.documents import read_documents
    from lusr_core.explore.probes import DEFAULT_SENTENCES, Probes
    from lusr_core.models.torch.style_encoder import StyleEncoder
    from lusr_core.prepared import PreparedDocument
    from lusr_core.records.benchmark import Benchmark
    from lusr_core.report.benchmark_chart import write_benchmark_chart

    from .protocol import check_figures, labelled, print_benchmark

    if out:
        check_figures(out)
    sentences = []
    for document in read_documents(inputs, text_column=text_column):
        if document.reason:
            warn(f"Left out {document.id}: {document.reason}")
        sentences += PreparedDocument(document.text).sentence_texts
    probes = Probes(sentences, limit or DEFAULT_SENTENCES)
    record = Benchmark(protocol="probes", corpus=corpus_name(map(Path, inputs)), description=probes.description)
    for name, source in labelled(model or ["Style weights="]).items():
        encoder = StyleEncoder.from_pretrained(source or None, device=device)
        with share_bar(name):
            record.entries.extend(probes.measure(name, encoder))
    if out:
        record.save(out)
        write_benchmark_chart(record, out.with_suffix(".html"))
    print_benchmark(record, as_json)
    warn(f"Positive-class F1, with 95% intervals. {record.description}")


def _associate(corpus: list[Path], as_json: bool, out: Path | None) -> None:
    from lusr_core.datasets.corpus import corpus_name
    from lusr_core.datasets.pan import read_pan
    from lusr_core.records.association import Association
    from lusr_core.report.figures import association_rows

    if out:
        Association.output(out).check()
    record = Association.measure(corpus_name(corpus), read_pan(corpus))
    if out:
        record.save(out)
    if as_json:
        print_json(record.model_dump(mode="json"))
    else:
        print_table(association_rows(record))
