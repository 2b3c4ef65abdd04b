#!/usr/bin/env bash
# Train the shared encoder: the rest of its inversion, and then detection and style.
# Usage: trainers/cpu/encoder.sh DATA_FOLDER [keep]. `keep` only renews the snapshot in trainers/unfinished.
set -euo pipefail
data=$(realpath "${1:?Give the folder that holds detect/, recent/, wide/, hybrid/, pairs/ and authors/}")
cd "$(dirname "$0")/../.."
PATH=$PWD/.venv/bin:$PATH
kept=trainers/unfinished
# glibc then reuses a step's large buffers, and does not fault them in again.
export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=4000000000
# Huge pages take a fifth off a step in a virtual machine.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1

go_on() {
    if [ ! -d "runs/$1" ] && [ -d "$kept/$1" ]; then mkdir -p "runs/$1" && cp -r "$kept/$1" "runs/$1/snapshot"; fi
    lusr train "trainers/cpu/$1.toml" --data "$data" --out "runs/$1"
}

if [ "${2:-}" = keep ]; then
    [ -d $kept/inversion ] && run=encoder || run=encoder-inversion
    mkdir -p $kept/$run && cp runs/$run/snapshot/{progress.json,trained.safetensors} $kept/$run
    exit
fi
if [ ! -d $kept/inversion ]; then
    go_on encoder-inversion
    mkdir -p $kept/inversion && cp runs/encoder-inversion/weights/*.{json,safetensors} $kept/inversion
    # In half precision, the adapter takes half the room in the repository.
    python -c "from safetensors.numpy import load_file, save_file; path = '$kept/inversion/adapter.safetensors'
save_file({name: each.astype('f2') for name, each in load_file(path).items()}, path)"
    rm -rf $kept/encoder-inversion
fi
go_on encoder
