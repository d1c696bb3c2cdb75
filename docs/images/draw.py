"""Draws the pictures in this folder. Run it from the project's root, after `.ci/run`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path += [".ci/checks/typeset"]
from programs import twhile

PROGRAM = "int n;\nwhile n <= 9 do\n  n := n + 1"

with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
    folder = Path(scratch)
    (folder / "proof.tex").write_text(twhile("check", "-e", PROGRAM, "--format=latex", "--page=slide"))
    subprocess.run(["pdflatex", "-interaction=batchmode", "proof.tex"], cwd=folder, check=True)
    crop = ["-r", "160", "-H", "500", "-W", "1008", "-gray", "-png", "-singlefile"]
    subprocess.run(["pdftoppm", *crop, str(folder / "proof.pdf"), "docs/images/proof"], check=True)

    page = folder / "page.html"
    page.write_text(twhile("check", "examples/ill-typed/names.tw", "--format=html"))
    browser = ["chromium", "--headless", "--hide-scrollbars", f"--user-data-dir={folder / 'profile'}"]
    browser += ["--no-sandbox"] if os.geteuid() == 0 else []
    picture = ["--window-size=1200,800", "--screenshot=docs/images/html.png"]
    subprocess.run([*browser, *picture, f"{page.as_uri()}#step=16"], check=True)
