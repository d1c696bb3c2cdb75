#!/usr/bin/env bash
# MiniC programs print the same under twhile and under the gcc command that prelude.h gives.
set -euo pipefail

twhile=${TWHILE:-target/release/twhile}
command -v gcc >/dev/null || { apt-get update && apt-get install -y gcc; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

documented=$(grep -oP 'gcc .*(?= program\.mc)' examples/minic/prelude.h)
read -ra compile <<<"$documented -I examples/minic"

# Takes a program, its input if that is not beside it, and more flags for gcc.
agrees() {
    local program=$1 input=${2:-${1%.mc}.in}
    [[ -f $input ]] || input=/dev/null
    "${compile[@]}" -w "${@:3}" -o "$scratch/program" "$program"
    timeout 60 "$scratch/program" <"$input" >"$scratch/gcc.out"
    timeout 60 "$twhile" run "$program" <"$input" | diff "$scratch/gcc.out" -
    echo "$program agrees with gcc"
}

for program in examples/minic/*.mc; do
    agrees "$program"
    diff "$scratch/gcc.out" "tests/minic/expected/$(basename "$program" .mc).out"
done

agrees .ci/checks/minic/names.mc
# gcc fuses operations only when it optimises for a processor that can.
agrees .ci/checks/minic/rounding.mc "" -O2 -march=native
python3 -B .ci/checks/minic/floats.py >"$scratch/floats.in"
agrees .ci/checks/minic/echo.mc "$scratch/floats.in"
