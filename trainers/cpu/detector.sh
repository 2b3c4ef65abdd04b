#!/usr/bin/env bash
# Train, calibrate and measure the paper's DeepSVDD detector. Usage: trainers/cpu/detector.sh DATA_FOLDER
# The seeded limits keep it under three hours on two cores.
set -euo pipefail
data=$(realpath "${1:?Give the folder that holds detect/}")
cd "$(dirname "$0")/../.."
PATH=$PWD/.venv/bin:$PATH

lusr train trainers/cpu/detector.toml --data "$data" --out runs/detector
lusr calibrate "$data/detect/calibration" --limit 500 --machine "$data/detect/validation" --machine-limit 10 \
    --model runs/detector/weights --out assets/weights/detector
model=assets/weights/detector
lusr evaluate "$data/detect/unseen" "$data/mixed" --limit 180 --model $model --record unseen-sources
lusr evaluate "$data/detect/test" --limit 15 --model $model --record familiar-sources
python benchmarks/invariance.py "$data/detect/validation" --texts 50 --model $model
