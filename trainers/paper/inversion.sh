#!/usr/bin/env bash
# The paper's style encoder. Usage: [GPUS=4] [RECIPE=inversion] trainers/paper/inversion.sh DATA_FOLDER [options of `lusr train`]
set -euo pipefail
data=${1:?Give the folder that holds mud/}
shift
recipe=${RECIPE:-inversion}

torchrun --standalone --nproc-per-node "${GPUS:-4}" -m lusr_core \
    train "$(dirname "$0")/$recipe.toml" --data "$data" --out "runs/paper-$recipe" "$@"
