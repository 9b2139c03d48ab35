#!/bin/sh
# Rebuilds the bundled model, as a run called "rebuilt". From the top of the checkout:
#   sh checkpoints/c2v-base/recipe.sh CORPUS_FOLDER EVAL_FOLDER
set -eu
corpus=${1:?name the folder of the training text} benchmarks=${2:?name the folder of the benchmarks}
held_out=$(mktemp)
trap 'rm "$held_out"' EXIT
python -m benchmarks.held_out "$benchmarks" >"$held_out"

# People type everyday sentences, which are scarce in this text, so those sources are read more.
python -m c2v train "$corpus"/*.txt.xz --name rebuilt --preset base --workers 2 --json \
    --warm-start google-bert/bert-base-uncased --exclude "$held_out" \
    --weight 'tatoeba*=4' --weight 'commonvoice*=3' --weight 'fiction-20c*=2' \
    --weight 'simplewiki*=0.8' --weight 'wikipedia*=0.5' --weight 'oanc-government*=0.5'
