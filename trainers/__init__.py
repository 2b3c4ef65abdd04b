"""Train and measure LUSR's models. The folders `cpu`, `gpu` and `paper` hold the recipes."""
