#!/bin/sh
# Rebuilds the bundled model, into a folder called "rebuilt". From the top of a clone:
#   sh checkpoints/c2v-base/recipe.sh CORPUS_FOLDER EVAL_FOLDER
set -eu
corpus=${1:?name the folder of the training text} benchmarks=${2:?name the folder of the benchmarks}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
python -m benchmarks.held_out "$benchmarks" >"$work/held-out.txt"
python -m benchmarks.training_text "$corpus" "$work/held-out.txt" "$work/text" 1

# Git keeps the starting model, with a recipe of its own.
# The card's 20M columns come from the recipe of the commit 031a0b3.
mkdir "$work/start"
git archive 15a4ee4:checkpoints/c2v-base | tar -x -C "$work/start"

# People type today's English, so those sources are read more, and Wikipedia less. A saying or a
# fact is learned only after many readings. Each own-* file already holds its text four times.
python -m c2v train "$work"/text/*.txt --preset base --workers 2 --json --exclude "$work/held-out.txt" \
    --weight 'own-sentences*=2.5' --weight 'sayings*=7' --weight 'facts*=2' \
    --weight 'onestop*=3' --weight 'tatoeba*=2.5' --weight 'commonvoice*=2' --weight 'everyday*=2' \
    --weight 'model-written*=2' --weight 'chat*=0.7' --weight 'questions*=0.7' --weight 'travel*=0.7' \
    --weight 'textbooks*=0.4' --weight 'openstax*=0.4' --weight '*government*=0.6' --weight 'sotu*=0.5' \
    --weight 'simplewiki*=0.25' --weight 'novels*=0.8' --weight 'wikipedia*=0.12' \
    --name wiser --start-from "$work/start" --warm-start google-bert/bert-base-uncased --min-count 60 \
    --max-tokens 160000000 --batch-tokens 8192 --shared-negatives 2048 --optimiser muon \
    --learning-rate 0.001 --table-rate 0.07 --start-share 0 --keep last --seed 6

python -m benchmarks.finish wiser rebuilt
