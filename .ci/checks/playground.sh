#!/usr/bin/env bash
# Builds the playground as the README says, lints it, and drives it and the proof page in Chromium.
set -euo pipefail

if ! command -v chromium >/dev/null || ! command -v pdftotext >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core poppler-utils
fi
toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/twhile/wasm
[[ -x $toolchain/bin/cargo ]] ||
  micromamba create -y -q -p "$toolchain" -c conda-forge rust=1.96 rust-std-wasm32-unknown-unknown=1.96
export PATH=$toolchain/bin:$PATH

(cd web/engine && cargo fmt --check && cargo clippy --locked -- -D warnings)
npm --prefix web run site
npm --prefix web run lint
npm --prefix web test
