#!/usr/bin/env bash
# Train, calibrate and measure the shipped style-change model. Usage: trainers/cpu/change.sh DATA_FOLDER
set -euo pipefail
data=$(realpath "${1:?Give the folder that holds pan25/, detect/, recent/, hybrid/, authors/ and mixed/}")
cd "$(dirname "$0")/../.."
PATH=$PWD/.venv/bin:$PATH
shipped=assets/weights/change

torchrun --nproc-per-node 2 -m lusr_core train trainers/cpu/change.toml --data "$data" --device cpu --out runs/change
lusr train trainers/cpu/stretches.toml --data "$data" --out runs/stretches
lusr calibrate "$data/detect/calibration" --changes --join-authors --limit 100 --model runs/stretches/weights --out $shipped

rm -rf $shipped/evaluations
measure() {
    lusr evaluate "${@:2}" --out "runs/change/figures/$1.json"
    install -D -m 644 "runs/change/figures/$1.json" "$shipped/evaluations/$1.json"
}
measure pan "$data/pan25/test" --protocol pan
measure essays "$data"/detect/unseen/{herbold,micusp} --protocol boundaries
measure mixed "$data/mixed" --protocol boundaries --limit 100
measure joins "$data"/authors/{brennan_greenstadt,reddit-cmv,reuters-c50} "$data/detect/unseen/micusp" --protocol joins --limit 40
python benchmarks/write_cards.py
