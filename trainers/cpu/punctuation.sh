#!/usr/bin/env bash
# Run the punctuation paper's experiments, and the trials of encoders. Usage: trainers/cpu/punctuation.sh DATA_FOLDER
set -euo pipefail
data=$(realpath "${1:?Give the folder that holds pan25/ and detect/}")
cd "$(dirname "$0")/../.."
PATH=$PWD/.venv/bin:$PATH

lusr probe "$data/pan25/train" --chi-squared --out assets/results/punctuation/chi-squared.json
lusr probe "$data/pan25/validation" --model Base=distilbert/distilroberta-base --model "Style weights=assets/weights/style" \
    --limit 350 --out assets/results/punctuation/probes.json

lusr sweep trainers/cpu/punctuation/sweep.toml --data "$data" --out runs/sweep
cp runs/sweep/*.json assets/results/punctuation
lusr sweep trainers/cpu/punctuation/longer-sweep.toml --data "$data" --out runs/longer-sweep
cp runs/longer-sweep/pretraining.json assets/results/punctuation/longer.json
lusr train trainers/cpu/change-trials/pretraining.toml --data "$data" --out runs/trial-pretraining
for start in style backbone punctuation tuned; do
    lusr train trainers/cpu/change-trials/$start.toml --data "$data" --out runs/trial-$start
    tail -n 1 runs/trial-$start/log.jsonl
done
