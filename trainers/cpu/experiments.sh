#!/usr/bin/env bash
# Every figure in docs/results.md, for the shipped weights, the ablations and the baselines.
# Usage: trainers/cpu/experiments.sh DATA_FOLDER [STAGE...]. The seeded limits keep it near three hours on two cores.
set -euo pipefail
data=$(realpath "${1:?Give the folder that holds detect/, pairs/, authors/, verify/ and stel/}")
shift
cd "$(dirname "$0")/../.."
PATH=$PWD/.venv/bin:$PATH

ablations=(inversion inversion-no-semantic inversion-trainable-semantic inversion-one-paraphraser)
m4=$data/detect/unseen/m4
shipped="LUSR (shipped)=encoder"
plain="Plain inversion=encoder:runs/inversion/whitened"
untrained="Untrained backbone=encoder:runs/untrained"
sphere="LUSR DeepSVDD (shipped)=lusr:assets/weights/detector"
detectors=("$sphere" "Binary classifier=classifier:runs/classifier/weights" Entropy=entropy Rank=rank
    LogRank=logrank LRR=lrr Fast-DetectGPT=fast-detectgpt Binoculars=binoculars)

whiten() { lusr whiten "$data/detect/train" --limit 25 --strength 0.25 "$@"; }

# measure RECORD OPTION... -- ROW...
measure() {
    local arguments=(--out "assets/results/$1.json") flag=()
    shift
    for each in "$@"; do
        if [ "$each" = -- ]; then flag=(--detector); else arguments+=("${flag[@]}" "$each"); fi
    done
    lusr evaluate "${arguments[@]}"
}

few_shot() { measure few-shot "$m4" --protocol few-shot --limit 60 -- "$@"; }
robustness() { measure robustness "$m4" "${m4}_ext" --protocol robustness --limit 50 -- "$@"; }
verification() { measure verification "$data/verify" --protocol verification --words 200 -- "$@"; }
stel() { measure stel "$data/stel" --protocol stel -- "$@"; }
ablation() { measure ablations "$m4" --protocol few-shot --limit 20 -- "$@"; }
knn() {
    measure knn "$data/detect/test" --protocol knn --train "$data/detect/train" --validation "$data/detect/validation" \
        --limit 70 --words 100 -- "$@"
}
transfer() {
    measure transfer "$data/detect/test" "$data/detect/unseen" --protocol transfer --train "$data/detect/train" \
        --limit 50 --words 100 -- "$@"
}

pairs() {
    lusr sample-authors "$data/authors" --split train --authors 12 --out runs/authors.jsonl
    lusr paraphrase runs/authors.jsonl --limit 4 --out runs/pairs.jsonl
}

train() {
    for recipe in "${ablations[@]}" classifier protonet; do
        lusr train "trainers/cpu/$recipe.toml" --data "$data"
    done
    mkdir -p assets/results/training
    for recipe in "${ablations[@]}"; do
        cp "runs/$recipe/weights/training.json" "assets/results/training/$recipe.json"
        whiten --model "runs/$recipe/weights" --out "runs/$recipe/whitened"
    done
    whiten --model distilbert/distilroberta-base --layer 4 --layer 5 --out runs/untrained
}

encoders() {
    for protocol in few_shot robustness verification stel; do
        "$protocol" "$shipped" "$plain" SBERT=sbert
    done
    few_shot "$untrained" ProtoNet=protonet:runs/protonet/weights
    stel "$untrained"
    knn "$shipped" SBERT=sbert
    ablation "$plain" "No semantic encoder=encoder:runs/inversion-no-semantic/whitened" \
        "Trainable semantic encoder=encoder:runs/inversion-trainable-semantic/whitened" \
        "One paraphraser=encoder:runs/inversion-one-paraphraser/whitened"
}

scorers() { transfer "${detectors[@]}"; }
catches() { measure catches "$data/detect/unseen" --protocol transfer --limit 100 --words 100 -- "${detectors[@]}"; }

recipes() {
    lusr hold-out trainers/cpu/hold-out.toml --data "$data" --out runs/hold-out
    cp runs/hold-out/hold-out.json assets/results
}

rewriters() {
    measure rewriting "$data/detect/test" --protocol transfer --limit 10 --words 70 -- "$sphere" \
        NPR=npr:distilbert/distilgpt2 DNA-GPT=dna-gpt:distilbert/distilgpt2 Revise-Detect=revise-detect
}

page() { python benchmarks/write_results.py; }

[ $# -gt 0 ] || set -- pairs train encoders scorers catches recipes rewriters page
for stage in "$@"; do "$stage"; done
