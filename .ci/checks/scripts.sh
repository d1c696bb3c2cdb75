#!/usr/bin/env bash
# Lints and type-checks the project's Python, and lints its shell scripts.
set -euo pipefail

if ! command -v shellcheck >/dev/null || ! python3 -c 'import ensurepip'; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends shellcheck python3-venv
fi
tools=${XDG_CACHE_HOME:-$HOME/.cache}/twhile/linters
[[ -x $tools/bin/pip ]] || python3 -m venv "$tools"
"$tools/bin/pip" install -q --disable-pip-version-check ruff==0.17.8 mypy==2.5.0

files() { git ls-files --cached --others --exclude-standard "$@"; }

files '*.sh' .ci/run | xargs shellcheck
files '*.py' | xargs "$tools/bin/ruff" check --no-cache
# Each folder is a program of its own, and two of them may have modules of one name.
files '*.py' | xargs dirname | sort -u |
  MYPYPATH=.ci/checks/typeset xargs -n 1 "$tools/bin/mypy" --strict --cache-dir "$tools/cache"
