"""Draws the pictures in this folder. Run it from the project's root, after `.ci/run`."""

import subprocess
import sys
import tempfile
from pathlib import Path

sys.path += [".ci/checks/browser", ".ci/checks/typeset"]
from chromium import Chromium
from programs import twhile

PROGRAM = "int n;\nwhile n <= 9 do\n  n := n + 1"

with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
    folder = Path(scratch)
    (folder / "proof.tex").write_text(twhile("check", "-e", PROGRAM, "--format=latex", "--page=slide"))
    subprocess.run(["pdflatex", "-interaction=batchmode", "proof.tex"], cwd=folder, check=True)
    crop = ["-r", "160", "-H", "500", "-W", "1008", "-gray", "-png", "-singlefile"]
    subprocess.run(["pdftoppm", *crop, str(folder / "proof.pdf"), "docs/images/proof"], check=True)

    (folder / "page.html").write_text(twhile("check", "examples/ill-typed/sum.tw", "--format=html", "--width=84"))
    browser = Chromium(folder / "profile")
    try:
        browser.resize(1100, 660)
        browser.open(folder / "page.html")
        browser.press("f")
        browser.screenshot(Path("docs/images/html.png"))
    finally:
        browser.close()
