#!/usr/bin/env bash
# Train, calibrate and measure the shipped style-change model. Usage: trainers/cpu/change.sh DATA_FOLDER
set -euo pipefail
data=$(realpath "${1:?Give the folder that holds pan25/, detect/, authors/ and mixed/}")
cd "$(dirname "$0")/../.."
PATH=$PWD/.venv/bin:$PATH
shipped=assets/weights/change

lusr train trainers/cpu/change.toml --data "$data" --out runs/change
lusr calibrate "$data/detect/calibration" --changes --limit 50 --model runs/change/weights --out $shipped
lusr evaluate "$data/pan25/test" --protocol pan --out runs/change/figures/pan.json
lusr evaluate "$data"/detect/unseen/{herbold,micusp} --protocol boundaries --limit 100 --out runs/change/figures/essays.json
lusr evaluate "$data/mixed" --protocol boundaries --limit 30 --out runs/change/figures/mixed.json
mkdir -p $shipped/evaluations
cp runs/change/figures/*.json $shipped/evaluations
python benchmarks/write_results.py

lusr probe "$data/pan25/train" --chi-squared --out assets/results/punctuation/chi-squared.json
lusr probe "$data/pan25/validation" --model Base=distilbert/distilroberta-base --model "Style weights=assets/weights/style-0.1" \
    --limit 350 --out assets/results/punctuation/probes.json

lusr sweep trainers/cpu/punctuation/sweep.toml --data "$data" --out runs/sweep
cp runs/sweep/*.json assets/results/punctuation
for start in style backbone punctuation tuned; do
    lusr train trainers/cpu/change-trials/$start.toml --data "$data" --out runs/trial-$start
    tail -n 1 runs/trial-$start/log.jsonl
done
