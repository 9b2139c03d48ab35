#!/bin/sh
# Rebuilds the bundled model, into a folder called "rebuilt". From the top of a clone:
#   sh checkpoints/c2v-base/recipe.sh CORPUS_FOLDER EVAL_FOLDER
set -eu
corpus=${1:?name the folder of the training text} benchmarks=${2:?name the folder of the benchmarks}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
python -m benchmarks.held_out "$benchmarks" >"$work/held-out.txt"

# It starts from a narrower model of older text, which git keeps with a recipe of its own.
# That recipe also makes the run behind the card's 20M columns.
mkdir "$work/old-base"
git archive 031a0b3:checkpoints/c2v-base | tar -x -C "$work/old-base"

# People type today's English, so those sources are read more, and old fiction and Wikipedia less.
python -m c2v train "$corpus"/*.txt.xz --preset base --workers 2 --json --exclude "$work/held-out.txt" \
    --weight 'onestop*=3' --weight 'tatoeba*=2' --weight 'commonvoice*=2' --weight 'everyday*=2' \
    --weight 'model-written*=2' --weight 'dialogue*=1.5' --weight 'help*=1.5' --weight 'chat*=1.2' \
    --weight 'questions*=1.2' --weight 'textbooks*=0.6' --weight 'openstax*=0.6' \
    --weight '*government*=0.7' --weight 'sotu*=0.6' --weight 'simplewiki*=0.25' \
    --weight 'novels*=0.3' --weight 'wikipedia*=0.12' \
    --name grown --start-from "$work/old-base" --warm-start google-bert/bert-base-uncased \
    --hidden-size 384 --max-vocab 50000 --max-tokens 42000000 --batch-tokens 4096 \
    --shared-negatives 2048 --optimiser muon --learning-rate 0.0012 --table-rate 0.1 --seed 3

python -m benchmarks.finish grown rebuilt
