"""How much likelier a new author is where two sentences differ in a marker."""

from itertools import cycle

import plotly.graph_objects as go

from ..datasets.rows import grouped
from ..records.association import Association
from .charts import blank_figure

_STYLES = (("#3b82c4", ""), ("#e08a1e", "/"), ("#a855f7", "."))


def association_chart(association: Association) -> go.Figure:
    figure = blank_figure(height=340)
    levels = grouped((test for test in association.tests if test.p_value is not None), lambda test: test.level)
    for (level, tests), (colour, pattern) in zip(levels.items(), cycle(_STYLES)):
        rates = [[100 * changed / (same + changed) for same, changed in test.counts] for test in tests]
        figure.add_bar(
            x=[test.marker for test in tests],
            y=[differs - agrees for agrees, differs in rates],
            name=level,
            marker={"color": colour, "pattern_shape": pattern, "line_width": 0},
            hovertemplate="%{y:+.1f} points<extra></extra>",
        )
    figure.update_layout(legend={"orientation": "h", "y": 1.03, "yanchor": "bottom"}, hoverlabel={"bgcolor": "white"})
    return figure.update_yaxes(title="Rise in author changes, points").update_xaxes(showgrid=False)
