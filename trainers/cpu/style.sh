#!/usr/bin/env bash
# Train and whiten the shipped style weights, in about an hour. Usage: trainers/cpu/style.sh DATA_FOLDER
# experiments.sh measures them.
set -euo pipefail
data=$(realpath "${1:?Give the folder that holds detect/, pairs/ and authors/}")
cd "$(dirname "$0")/../.."
PATH=$PWD/.venv/bin:$PATH

lusr train trainers/cpu/style.toml --data "$data" --out runs/style
# On validation texts, stronger whitening told authors apart better, and did worse with one known text.
lusr whiten "$data/detect/train" --limit 25 --strength 0.25 --model runs/style/weights \
    --reference "$data/detect/calibration" --reference "$data/detect/validation" --reference-limit 10 --out assets/weights/style
for step in fit report; do python benchmarks/declining.py "$step" "$data" --cache runs/vectors; done
