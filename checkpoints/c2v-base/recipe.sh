#!/bin/sh
# Rebuilds the bundled model, into a folder called "rebuilt". From the top of the checkout:
#   sh checkpoints/c2v-base/recipe.sh CORPUS_FOLDER EVAL_FOLDER
set -eu
corpus=${1:?name the folder of the training text} benchmarks=${2:?name the folder of the benchmarks}
held_out=$(mktemp)
trap 'rm "$held_out"' EXIT
python -m benchmarks.held_out "$benchmarks" >"$held_out"

# People type everyday sentences, which are scarce in this text, so those sources are read more.
one_pass() {
    python -m c2v train "$corpus"/*.txt.xz --preset base --workers 2 --json --exclude "$held_out" \
        --weight 'tatoeba*=4' --weight 'commonvoice*=3' --weight 'fiction-20c*=2' \
        --weight 'simplewiki*=0.8' --weight 'wikipedia*=0.5' --weight 'oanc-government*=0.5' "$@"
}

one_pass --name first-pass --warm-start google-bert/bert-base-uncased
one_pass --name second-pass --start-from first-pass \
    --shared-negatives 2048 --batch-tokens 4096 --learning-rate 0.002
one_pass --name third-pass --start-from second-pass \
    --shared-negatives 2048 --batch-tokens 4096 --learning-rate 0.0015 --table-rate 0.07 --seed 1

# A short last pass, with more noise words, and yet more of the modern and everyday text.
python -m c2v train "$corpus"/*.txt.xz --preset base --workers 2 --json --exclude "$held_out" \
    --name fourth-pass --start-from third-pass --max-tokens 24000000 \
    --weight 'novels*=0.4' --weight 'wikipedia*=0.15' --weight 'simplewiki*=0.3' \
    --weight 'tatoeba*=4' --weight 'commonvoice*=3' --weight 'fiction-20c*=1.5' \
    --weight 'onestop*=3' --weight 'oanc-travel*=1.5' --weight 'oanc-government*=0.5' \
    --shared-negatives 4096 --batch-tokens 4096 --learning-rate 0.0007 --table-rate 0.07 --seed 2
python -m benchmarks.finish fourth-pass third-pass rebuilt

# The card's test of the paper's claim: its method, and the AWE that this run also trains.
python -m c2v train "$corpus"/*.txt.xz --name paper-method --workers 1 --json --exclude "$held_out" \
    --weight '*=0.2' --loss negative-sampling --subsample 0
