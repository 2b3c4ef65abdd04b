#!/usr/bin/env bash
# Train the shared encoder. Usage: trainers/cpu/encoder.sh DATA_FOLDER [inversion | train | keep]
# `train` goes on from runs/encoder, or else from the snapshot in trainers/unfinished. `keep` renews that snapshot.
set -euo pipefail
data=$(realpath "${1:?Give the folder that holds detect/, recent/, wide/, hybrid/, pairs/ and authors/}")
cd "$(dirname "$0")/../.."
PATH=$PWD/.venv/bin:$PATH
kept=trainers/unfinished
# glibc then reuses a step's large buffers, and does not fault them in again.
export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=4000000000

case ${2:-train} in
    inversion)
        lusr train trainers/cpu/encoder-inversion.toml --data "$data" --out runs/encoder-inversion
        mkdir -p $kept/inversion
        cp runs/encoder-inversion/weights/*.{json,safetensors} $kept/inversion
        python -c "from safetensors.numpy import *; f = '$kept/inversion/adapter.safetensors'
save_file({name: each.astype('f2') for name, each in load_file(f).items()}, f)" ;;  # half the size, for the repository
    train)
        [ -d runs/encoder ] || [ ! -d $kept/snapshot ] || { mkdir -p runs/encoder && cp -r $kept/snapshot runs/encoder; }
        lusr train trainers/cpu/encoder.toml --data "$data" --out runs/encoder ;;
    keep) mkdir -p $kept/snapshot && cp runs/encoder/snapshot/{progress.json,trained.safetensors} $kept/snapshot ;;
    *) echo "There is no step $2." >&2 && exit 2 ;;
esac
