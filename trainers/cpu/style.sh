#!/usr/bin/env bash
# Make the shipped style weights and all that rests on them, in about two hours and a half on one core.
# Usage: trainers/cpu/style.sh DATA_FOLDER [STAGE...]. experiments.sh measures the weights.
set -euo pipefail
data=$(realpath "${1:?Give the folder that holds detect/, recent/, pairs/, authors/ and verify/}")
shift
cd "$(dirname "$0")/../.."
PATH=$PWD/.venv/bin:$PATH

train() { lusr train trainers/cpu/style.toml --data "$data" --out runs/style; }

project() {
    lusr whiten "$data"/authors/{blogs,brennan_greenstadt,newsgroups,reddit-cmv,reuters-c50} \
        "$data"/detect/train/{blog_18f,commencement,job_statements} --by-author --limit 1000 --strength 1 \
        --generators "$data/detect/train" --generators "$data/recent/train" --model runs/style/weights \
        --reference "$data/detect/calibration" --reference "$data/detect/validation" --reference-limit 10 \
        --out assets/weights/style
}

each_script() {
    for script in writer_baseline declining attribution; do
        python "benchmarks/$script.py" "$1" "$data" --cache runs/vectors
    done
}

fit() {
    each_script fit
    python benchmarks/write_map_reference.py "$data/detect/validation"
}

report() { each_script report; }

[ $# -gt 0 ] || set -- train project fit report
for stage in "$@"; do "$stage"; done
