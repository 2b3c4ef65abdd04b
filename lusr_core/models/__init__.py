"""Find, load and run the networks. Only `torch/` needs the train extra."""
