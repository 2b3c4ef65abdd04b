"""The choice of a policy on polishing, for a class and for a kept assignment."""

import gradio as gr

from lusr_core.report.policy import POLICIES

ALLOWS_POLISHING = {label: policy for policy, label in POLICIES.items()}


def policy_choice() -> gr.Radio:
    return gr.Radio(
        list(ALLOWS_POLISHING),
        value=POLICIES[None],
        label="Polishing by a model",
        info="It changes the advice and the table's order, and no score.",
        interactive=True,
    )
