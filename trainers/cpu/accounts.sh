#!/usr/bin/env bash
# Calibrate and measure `lusr accounts` and `lusr share` for the default detector and its fast mode.
# Usage: trainers/cpu/accounts.sh DATA_FOLDER [fit] [measure]
set -euo pipefail
data=$(realpath "${1:?Give the folder that holds detect/, recent/, wide/ and authors/}")
shift
cd "$(dirname "$0")/../.."
PATH=$PWD/.venv/bin:$PATH

fit() {
    lusr fit-accounts "$data"/{detect,recent,wide}/calibration --authors "$data/authors" \
        --minor="$data"/{detect,recent,wide}/validation "$@"
}

# The machine texts of detect/unseen are left out: most are by models from before 2025.
measure() {
    lusr evaluate-accounts "$data"/{recent,wide}/unseen --authors "$data/authors" \
        --people="$data"/{wide/test,detect/unseen/micusp} "$@"
}

for step in ${*:-fit measure}; do
    case $step in
        fit | measure) $step; $step --fast ;;
        *) echo "There is no step $step." >&2 && exit 2 ;;
    esac
done
