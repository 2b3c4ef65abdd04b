#!/usr/bin/env bash
# The paper's training pairs, on one GPU. Usage: trainers/paper/pairs.sh DATA_FOLDER [mistral|llama|ministral]
set -euo pipefail
mud=${1:?Give the folder that holds mud/data.jsonl}/mud
paraphraser=${2:-mistral}

for part in train:63184 validation:500; do
    split=${part%:*}
    sample=$mud/sample-$split.jsonl
    [ -f "$sample" ] || lusr sample-authors "$mud/data.jsonl" --split "$split" --authors "${part#*:}" --encoder luar --out "$sample"
    lusr paraphrase "$sample" --recipe "$(dirname "$0")/paraphrasers/$paraphraser.toml" --out "$mud/$paraphraser/$split.jsonl"
done
