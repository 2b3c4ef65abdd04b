#!/usr/bin/env bash
# Every figure in assets/results, for the shipped weights, the ablations and the baselines.
# Usage: trainers/cpu/experiments.sh DATA_FOLDER [STAGE...]. The seeded limits keep it near seven hours on two cores.
set -euo pipefail
data=$(realpath "${1:?Give the folder that holds detect/, pairs/, authors/, verify/ and stel/}")
shift
cd "$(dirname "$0")/../.."
PATH=$PWD/.venv/bin:$PATH

m4=$data/detect/unseen/m4
shipped="LUSR (shipped)=encoder"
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

few_shot() { measure few-shot "$m4" --protocol few-shot --limit 60 --words 100 -- "$@"; }
robustness() { measure robustness "$m4" "${m4}_ext" --protocol robustness --limit 50 --words 100 -- "$@"; }
verification() { measure verification "$data/verify" --protocol verification --words 200 -- "$@"; }
whole_few_shot() { measure few-shot-whole "$m4" --protocol few-shot --limit 60 --words 5000 -- "$@"; }
whole_verification() { measure verification-whole "$data/verify" --protocol verification -- "$@"; }
stel() { measure stel "$data/stel" --protocol stel -- "$@"; }
ablation() { measure ablations "$m4" --protocol few-shot --limit 20 --words 100 -- "$@"; }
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

train() { lusr train "trainers/cpu/$1.toml" --data "$data" "${@:2}"; }

# inverted RECIPE STEP: whitens that step's weights, and prints the name by which they are measured.
inverted() {
    local whitened=runs/$1/whitened-$2 weights=runs/$1/step-$2
    [ "$2" != all ] || weights=runs/$1/weights
    [ -d "$whitened" ] || whiten --model "$weights" --out "$whitened"
    echo "encoder:$whitened"
}

inversion() {
    train inversion
    cp runs/inversion/weights/training.json assets/results/training/inversion.json
    whiten --model runs/inversion/weights --out assets/weights/inversion
}

# point STEP PAIRS
point() {
    local row
    row="Plain inversion, $2 pairs=$(inverted inversion "$1")"
    for protocol in few_shot verification stel; do "$protocol" "$row"; done
}

curve() {
    point 25 1,000
    point 100 4,000
    point 400 16,000
    point all all
}

# ablate NAME STEP
ablate() {
    train "inversion-$1" --stop-at "$2"
    cp "runs/inversion-$1/weights/training.json" "assets/results/training/inversion-$1.json"
}

ablations() {
    for name in no-semantic one-paraphraser; do ablate "$name" 25; done
    ablate trainable-semantic 400
    local row
    row="Trainable semantic encoder, 16,000 pairs=$(inverted inversion-trainable-semantic 400)"
    for protocol in few_shot verification stel; do "$protocol" "$row"; done
    ablation "Frozen semantic encoder=$(inverted inversion 25)" \
        "No semantic encoder=$(inverted inversion-no-semantic 25)" \
        "Trainable semantic encoder=$(inverted inversion-trainable-semantic 25)" \
        "One paraphraser=$(inverted inversion-one-paraphraser 25)"
}

starts() {
    train detector-start --out runs/from-backbone
    train detector-start --out runs/from-inversion --model assets/weights/inversion
    measure starts "$data/detect/test" "$data/detect/unseen" --protocol transfer --train "$data/detect/train" \
        --limit 150 --words 100 -- "From the plain backbone=lusr:runs/from-backbone/weights" \
        "From plain inversion, all pairs=lusr:runs/from-inversion/weights"
}

baselines() {
    train classifier
    train protonet
    whiten --model distilbert/distilroberta-base --layer 4 --layer 5 --out runs/untrained
    for protocol in few_shot robustness verification stel knn; do "$protocol" SBERT=sbert; done
    few_shot "$untrained" ProtoNet=protonet:runs/protonet/weights
    stel "$untrained"
}

encoders() {
    for protocol in few_shot robustness verification stel knn; do "$protocol" "$shipped"; done
    whole_few_shot "$shipped"
    whole_verification "$shipped" "Plain inversion, all pairs=encoder:assets/weights/inversion"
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

cards() { python benchmarks/write_cards.py; }

[ $# -gt 0 ] || set -- pairs inversion curve ablations starts baselines encoders scorers catches recipes rewriters cards
for stage in "$@"; do "$stage"; done
