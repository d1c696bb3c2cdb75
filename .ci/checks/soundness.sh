#!/usr/bin/env bash
# Longer searches than `cargo test` has time for: no shipped language has a counterexample in
# 100,000 programs, and those programs use every rule.
set -euo pipefail

twhile=${TWHILE:-target/release/twhile}
for language in twhile twhile-classic twhile-plus minic ml; do
    report=$("$twhile" soundness --rules "$language" --tests 100000 --seed 1) || {
        echo "$report"
        exit 1
    }
    head -n 1 <<<"$report"
    tail -n 1 <<<"$report"
    grep -qx 'Every rule was reached.' <<<"$report"
done
