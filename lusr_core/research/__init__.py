"""The papers' baselines, protocols and sweeps, and one-off trials. Nothing that scores a text imports them."""
