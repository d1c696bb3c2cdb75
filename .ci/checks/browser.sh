#!/usr/bin/env bash
# Drives the HTML page in Chromium.
set -euo pipefail

if ! command -v chromium >/dev/null || ! command -v chromedriver >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    chromium chromium-driver fonts-dejavu-core
fi
PYTHONPATH=.ci/checks/typeset python3 -B .ci/checks/browser/drive.py
