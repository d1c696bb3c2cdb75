#!/usr/bin/env bash
# Each MiniC example prints the same under twhile and gcc, and that is what tests/minic expects.
set -euo pipefail

twhile=${TWHILE:-target/release/twhile}
command -v gcc >/dev/null || { apt-get update && apt-get install -y gcc; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for program in examples/minic/*.mc; do
    name=$(basename "$program" .mc)
    input=${program%.mc}.in
    [[ -f $input ]] || input=/dev/null
    gcc -w -x c -include examples/minic/prelude.h -fsingle-precision-constant -ffp-contract=off \
        -o "$scratch/$name" "$program"
    timeout 60 "$scratch/$name" <"$input" >"$scratch/gcc.out"
    timeout 60 "$twhile" run "$program" <"$input" | diff "$scratch/gcc.out" -
    diff "$scratch/gcc.out" "tests/minic/expected/$name.out"
    echo "$program agrees with gcc"
done
