"""Training curves as a page that opens without a network."""

from pathlib import Path

from plotly.subplots import make_subplots


def plot_curves(log: list[dict[str, float]], path: Path) -> None:
    names = list(dict.fromkeys(name for line in log for name in line if name != "step"))
    figure = make_subplots(rows=len(names), shared_xaxes=True, subplot_titles=names)
    for row, name in enumerate(names, start=1):
        lines = [line for line in log if name in line]
        figure.add_scatter(x=[line["step"] for line in lines], y=[line[name] for line in lines], row=row, col=1)
    figure.update_xaxes(title="step", row=len(names))
    figure.update_layout(height=240 * len(names) + 120, showlegend=False, template="plotly_white")
    figure.write_html(path, include_plotlyjs="directory", config={"showSendToCloud": False})
