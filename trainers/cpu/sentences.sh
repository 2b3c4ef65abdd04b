#!/usr/bin/env bash
# Train, calibrate and measure the default detector. Usage: trainers/cpu/sentences.sh DATA_FOLDER [STEP...]
# The steps are ngrams, tagger, tagger-second, fusion and measure. The taggers take most of the time.
set -euo pipefail
data=$(realpath "${1:?Give the folder that holds detect/, recent/, wide/, hybrid/ and authors/}")
shift
cd "$(dirname "$0")/../.."
PATH=$PWD/.venv/bin:$PATH

measure() {
    lusr evaluate "$data/recent/unseen" --limit 600 --record current-models "$@" --note \
"slopindex holds texts of July 2026 by 18 models, among them Claude Opus 4.8, GPT-5.6 and Gemini 3.5 Flash. \
humanizerbench holds texts of June to August 2026 by four models, before and after 13 commercial humanizers."
    lusr evaluate corpora/mirrors/test --by variant --record current-school-work "$@" --note \
"One model, Claude, wrote all of these in December 2026, and it wrote the training mirrors too. \
Other models' school work may pass more often."
    lusr evaluate "$data/detect/unseen" "$data/mixed" --limit 180 --record older-models "$@" --note \
"Most of these texts are by models of 2019 to 2024, such as GPT-2, GPT-3.5, GPT-4 and Llama 2."
    lusr evaluate "$data/hybrid/test" --limit 200 --record mixed-authorship "$@" --note \
"People and models wrote these documents together, and some hold only a few generated words. \
The tagger was trained on other documents from the same corpora."
}

for step in ${*:-ngrams tagger tagger-second fusion measure}; do
    case $step in
        ngrams | tagger | tagger-second) lusr train "trainers/cpu/$step.toml" --data "$data" --out "runs/$step" ;;
        fusion)
            lusr train trainers/cpu/fusion.toml --data "$data" --out runs/fusion
            rm -rf assets/weights/sentences
            cp -r runs/fusion/weights assets/weights/sentences
            trainers/cpu/accounts.sh "$data" fit ;;
        measure) measure; measure --fast; trainers/cpu/accounts.sh "$data" measure ;;
        *) echo "There is no step $step." >&2 && exit 2 ;;
    esac
done
