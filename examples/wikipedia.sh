#!/bin/sh
# From a Wikipedia dump in any language to a sense tagger, and to tagged text.
# Usage: examples/wikipedia.sh DUMP [OUTPUT_FOLDER [TEXT_TO_TAG]]
# DUMP is a *-pages-articles*.xml.bz2. With no text to tag, the start of the dump's own is used.
set -eu
[ $# -ge 1 ] || { sed -n '3,4s/^# //p' "$0" >&2; exit 2; }
out=${2:-out/wikipedia}
mkdir -p "$out"
run() { printf '\n$ %s\n' "$*"; "$@"; }

run sensevec parse wiki -i "$1" -o "$out/senses.txt"
run sensevec train-gauss "$out/senses.txt" -o "$out/model.npz"

if [ $# -lt 3 ]; then
    head -n 200 "$out/senses.txt" | sed 's/_wiki:[^ ]*//g; s/_/ /g' > "$out/raw.txt"
fi
run sensevec tag "$out/model.npz" "${3:-$out/raw.txt}" -o "$out/tagged.txt"
run head -n 3 "$out/tagged.txt"
