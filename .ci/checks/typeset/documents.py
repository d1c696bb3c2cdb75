"""Compiling a document, and reading its PDF."""

import re
import subprocess
import unicodedata
from pathlib import Path


def preamble(fragment: str) -> str:
    """The lines that a fragment's first comment asks for."""
    return "\n".join(re.findall(r"^(?:%|//)   (.*)", fragment, re.MULTILINE))


def compile_faults(path: Path, text: str, engine: str) -> list[str]:
    """Errors, overfull boxes, missing characters and shrunk trees."""
    path.write_text(text)
    path.with_suffix(".pdf").unlink(missing_ok=True)
    if path.suffix == ".typ":
        assert "#import" not in text, "the document would download a package"
        command = [engine, "compile", "--input=never-shrink=yes", path.name]
    else:
        command = [engine, "-interaction=nonstopmode", "-halt-on-error", path.name]
    done = subprocess.run(
        command, cwd=path.parent, stdin=subprocess.DEVNULL, capture_output=True, timeout=240, check=False
    )
    log = (done.stderr if path.suffix == ".typ" else path.with_suffix(".log").read_bytes()).decode(errors="replace")
    found = re.findall(r"^(?:!|Overfull|Missing character|Package twhile|error|warning).*", log, re.MULTILINE)
    return found or (["it does not compile"] if done.returncode != 0 else [])


def poppler(tool: str, path: Path, *options: str) -> bytes:
    """What one of Poppler's tools prints about a document's PDF."""
    output = ["-"] if tool == "pdftotext" else []
    return subprocess.check_output([tool, *options, path.with_suffix(".pdf"), *output], stderr=subprocess.DEVNULL)


def unsaid(path: Path, phrases: list[str]) -> list[str]:
    """A fault for each phrase that the PDF lacks, but for spaces."""
    text = squeezed(poppler("pdftotext", path, "-raw").decode())
    return [f"it does not say {phrase}" for phrase in phrases if squeezed(phrase) not in text]


def squeezed(text: str) -> str:
    """Small capitals come back from a PDF in either case, ligatures as one character, and hyphens as any."""
    return "".join(unicodedata.normalize("NFKC", text).lower().replace("\N{HYPHEN}", "-").split())
