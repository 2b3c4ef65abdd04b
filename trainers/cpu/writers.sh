#!/usr/bin/env bash
# Make the shipped writer weights and all that rests on them, in about two hours and a half.
# Usage: trainers/cpu/writers.sh DATA_FOLDER [STAGE...]. experiments.sh measures the weights.
set -euo pipefail
data=$(realpath "${1:?Give the folder that holds detect/, recent/, pairs/, authors/ and verify/}")
shift
cd "$(dirname "$0")/../.."
PATH=$PWD/.venv/bin:$PATH

train() {
    lusr train trainers/cpu/inversion.toml --data "$data" --stop-at 400
    lusr train trainers/cpu/writers.toml --data "$data"
}

project() {
    lusr whiten "$data"/authors/{blogs,brennan_greenstadt,newsgroups,reddit-cmv,reuters-c50} \
        "$data"/detect/train/{blog_18f,commencement} --by-author --limit 250 --strength 0.25 --model runs/writers/weights \
        --reference "$data/detect/calibration" --reference "$data/detect/validation" --reference-limit 10 \
        --out assets/weights/writers
}

each_script() {
    for script in writer_baseline attribution; do python "benchmarks/$script.py" "$1" "$data" --cache runs/vectors; done
}

fit() { each_script fit; }
report() { each_script report; }

[ $# -gt 0 ] || set -- train project fit report
for stage in "$@"; do "$stage"; done
