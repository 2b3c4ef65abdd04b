#!/usr/bin/env bash
# Train and score the paper's three submitted models, on one GPU. Usage: trainers/paper/punctuation/submitted.sh DATA_FOLDER
set -euo pipefail
data=$(realpath "${1:?Give the folder that holds pan25/}")
cd "$(dirname "$0")/../../.."
PATH=$PWD/.venv/bin:$PATH

for level in easy medium hard; do
    lusr train "trainers/paper/punctuation/pretraining-$level.toml" --data "$data"
    lusr train "trainers/paper/punctuation/submitted-$level.toml" --data "$data"
    lusr evaluate "$data/pan25/test/$level" --protocol pan --detector "pairs:runs/submitted-$level/weights"
done
