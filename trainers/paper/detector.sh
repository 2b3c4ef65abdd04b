#!/usr/bin/env bash
# The paper's detector. Usage: [GPUS=4] trainers/paper/detector.sh DATA_FOLDER [options of `lusr train`]
set -euo pipefail
data=${1:?Give the folder that holds mage/}
shift

torchrun --standalone --nproc-per-node "${GPUS:-4}" -m lusr_core \
    train "$(dirname "$0")/detector.toml" --data "$data" --out runs/paper-detector "$@"
