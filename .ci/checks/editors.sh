#!/usr/bin/env bash
# Drives `twhile lsp` from Neovim with the manual's own lines, and lints and packs the VS Code extension.
set -euo pipefail

tools=${XDG_CACHE_HOME:-$HOME/.cache}/twhile/editors
[[ -x $tools/bin/nvim ]] || micromamba create -y -q -p "$tools" -c conda-forge nvim=0.12 lua-language-server=3.17
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

awk '/^```/ { inside = /lua/; next } inside' docs/editors.md >"$scratch/init.lua"
(
  export PATH=$PWD/target/release:$PATH XDG_STATE_HOME=$scratch
  script=$PWD/.ci/checks/editors/neovim.lua
  cd "$scratch"
  timeout 600 "$tools/bin/nvim" --clean --headless -n -u init.lua -S "$script" </dev/null
)
VIMRUNTIME=$tools/share/nvim/runtime "$tools/bin/lua-language-server" --check .ci/checks/editors \
  --logpath "$scratch" --metapath "$scratch"

npm --prefix editors/vscode run package
npm --prefix editors/vscode run lint
