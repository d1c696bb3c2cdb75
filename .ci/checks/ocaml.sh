#!/usr/bin/env bash
# ML's verdicts and principal types must be those of `ocamlc -i`.
set -euo pipefail

if ! command -v ocamlc >/dev/null || ! command -v python3 >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ocaml-nox python3
fi
python3 -B .ci/checks/ocaml/compare.py "${TWHILE:-target/release/twhile}" "$@"
