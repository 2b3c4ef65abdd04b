#!/usr/bin/env bash
# The paper's detector on four GPUs. Usage: trainers/paper/detector.sh DATA_FOLDER [options of `lusr train`]
set -euo pipefail
data=${1:?Give the folder that holds mage/}
shift

accelerate launch --multi_gpu --num_processes "${GPUS:-4}" -m lusr_core \
    train "$(dirname "$0")/detector.toml" --data "$data" --out runs/paper-detector "$@"
