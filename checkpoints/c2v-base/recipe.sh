#!/bin/sh
# Rebuilds the bundled model, into a folder called "rebuilt". From the top of a clone:
#   sh checkpoints/c2v-base/recipe.sh CORPUS_FOLDER EVAL_FOLDER
set -eu
corpus=${1:?name the folder of the training text} benchmarks=${2:?name the folder of the benchmarks}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
python -m benchmarks.held_out "$benchmarks" >"$work/held-out.txt"

# This is the second stage. It starts from the first, which git keeps with a recipe of its own.
# The card's 20M columns come from the recipe of the commit 031a0b3.
mkdir "$work/grown"
git archive 49862a2:checkpoints/c2v-base | tar -x -C "$work/grown"

# People type today's English, so those sources are read more, and old fiction and Wikipedia less.
# So high a --min-count lets no new word in.
python -m c2v train "$corpus"/*.txt.xz --preset base --workers 2 --json --exclude "$work/held-out.txt" \
    --weight 'onestop*=3' --weight 'tatoeba*=3' --weight 'commonvoice*=2' --weight 'everyday*=2' \
    --weight 'model-written*=2' --weight 'dialogue*=1.5' --weight 'help*=1.5' \
    --weight 'textbooks*=0.5' --weight 'openstax*=0.5' \
    --weight '*government*=0.6' --weight 'sotu*=0.5' --weight 'simplewiki*=0.2' \
    --weight 'novels*=0.45' --weight 'wikipedia*=0.1' \
    --name longer --start-from "$work/grown" --max-vocab 50000 --min-count 1000 --max-tokens 48000000 \
    --batch-tokens 4096 --shared-negatives 2048 --optimiser muon --learning-rate 0.0008 --table-rate 0.07 \
    --start-share 0 --seed 4

python -m benchmarks.finish longer rebuilt
