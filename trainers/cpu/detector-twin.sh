#!/usr/bin/env bash
# Measure false alarms on writers that the shipped detector was trained on, with a twin that was not.
# Usage: trainers/cpu/detector-twin.sh DATA_FOLDER
set -euo pipefail
data=$(realpath "${1:?Give the folder that holds detect/}")
cd "$(dirname "$0")/../.."
PATH=$PWD/.venv/bin:$PATH

lusr train trainers/cpu/detector-twin.toml --data "$data" --out runs/twin
# Any calibration opens the fast path, on which the real one is then made.
lusr calibrate "$data/detect/calibration/ellipse.jsonl.gz" --limit 110 --model runs/twin/weights --out runs/twin/first
lusr calibrate "$data/detect/calibration" --limit 200 --model runs/twin/first --out runs/twin/calibrated
lusr evaluate "$data"/detect/{train,validation,test} --source ielts --source nyuad --source sop --source grfp --limit 200 \
    --model runs/twin/calibrated --out assets/weights/detector/evaluations/held-out-writers.json \
    --twin "it was trained without these sources, for 400 steps of the 1,500, and calibrated on 200 texts a source or fewer"
