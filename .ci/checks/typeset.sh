#!/usr/bin/env bash
# Compiles every example and rule sheet with LaTeX and Typst, and pastes fragments into documents.
set -euo pipefail

packages=(texlive-latex-recommended texlive-fonts-recommended texlive-science texlive-xetex
  texlive-latex-extra texlive-luatex lmodern fonts-dejavu-core fonts-noto-cjk poppler-utils)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
fi
tools=${XDG_CACHE_HOME:-$HOME/.cache}/twhile/typst
PATH=$PATH:$tools/bin
command -v typst >/dev/null || micromamba create -q -y -p "$tools" -c conda-forge typst
# conda-forge has no 0.12, which is the least that works.
export OLDEST_TYPST=$tools-0.13/bin/typst
[[ -x $OLDEST_TYPST ]] || micromamba create -q -y -p "$tools-0.13" -c conda-forge typst=0.13.0
python3 -B .ci/checks/typeset/compile.py "$@"
