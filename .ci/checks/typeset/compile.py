"""Compiles twhile's LaTeX and Typst, and reads the text back from the PDF.

A document passes if it compiles with no overfull box, no missing character and no shrunk tree.
Give a folder as the argument to keep the PDFs.
"""

import os
import re
import subprocess
import sys
import tempfile
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from programs import AWKWARD, attempt, examples, long_program, rule_files, twhile

FORMATS = ["latex", "bussproofs", "typst"]
NEEDS_XELATEX = "% !TEX program = xelatex"


@dataclass
class Case:
    name: str
    arguments: list[str]
    # What the PDF must say, but for spaces.
    says: list[str] = field(default_factory=list)
    formats: list[str] = field(default_factory=lambda: FORMATS)
    engine: str = "pdflatex"


def example_cases() -> list[Case]:
    """For each language and engine, one document of whole typing proofs and one of the start of each run."""
    cases: dict[tuple[int, str, str], Case] = {}
    for number, (options, files) in enumerate(examples()):
        for command in (["check"], ["run", "--derivation", "--depth=6", "--fuel=100000"]):
            for file in files:
                # A program that does not parse has no proof, and one that is ill-typed has no run.
                done = attempt(*command, *options, file, "--format=latex")
                assert done.returncode < 2 or command[0] == "run", done.stderr
                if done.returncode < 2 and done.stdout:
                    is_foreign = done.stdout.startswith(NEEDS_XELATEX) and not Path(file).read_bytes().isascii()
                    engine = "xelatex" if is_foreign else "pdflatex"
                    case = Case(f"{command[0]}-{number}-{engine}", [*command, *options], engine=engine)
                    cases.setdefault((number, command[0], engine), case).arguments.append(file)
    return list(cases.values())


def other_cases(folder: Path) -> list[Case]:
    long, wide = folder / "long.tw", folder / "wide.tw"
    long.write_text(long_program(200))
    wide.write_text("int {0}; {0} := {1}; {0} := true".format("W" * 300, " + ".join(["1000000"] * 60)))
    strings = ['"100% $5 #1 {a} \\n ^~&_"', '"</script><b>--"', "\"<!-- ]] */ // `'\"", "snake_case", "a_type"]
    hangul = ["check", "examples/hangul.tw"]
    return [
        Case("long", ["check", str(long)], ["total_49"]),
        Case("long-slides", ["check", str(long), "--page=slide"], ["total_49"], ["latex", "typst"]),
        Case("wide", ["check", str(wide), "--page=letter"]),
        Case("wide-slides", ["check", str(wide), "--page=slide"]),
        Case("narrow", ["check", "examples/prime.tw", "--width=30"]),
        Case("awkward", ["check", *AWKWARD], strings),
        Case("awkward-wide", ["check", *AWKWARD[:2], "-e", "all_of({x}, {x}, {x}, {x}, {x}, {x}, {x})"]),
        Case("awkward-rules", ["rules", AWKWARD[1]], ["Odd_$#%{}</script>", "the_type"], engine="xelatex"),
        Case("scripts", ["check", *AWKWARD[:2], "-e", 'größe % имя % 名前 % αβ % "🙂"'], ["größe", "имя", "名前"], ["typst"]),
        Case("scripts", ["check", *AWKWARD[:2], "-e", "größe % имя % 名前 % αβ"], ["größe", "имя", "名前"], ["latex"], "xelatex"),
        Case("hangul", hangul, ["합계"], engine="xelatex"),
        Case("hangul-lua", hangul, ["합계"], ["latex"], "lualatex"),
        Case("run", ["run", "--derivation", "examples/gcd.tw", "examples/scopes.tw"]),
        Case("derive", ["derive", "x:int |- x + 1 : ?"], ["T-Add"]),
        Case("failures", ["check", "examples/ill-typed/sum.tw", "--failures"], ["needs int"]),
        Case("exercise", ["check", "examples/gcd.tw", "--blank=3"], ["?"]),
        Case("fragment", ["check", "examples/prime.tw", "--fragment"]),
        Case("fragment-rules", ["rules", "--fragment"]),
    ]


def sheet_cases() -> list[Case]:
    return [
        Case(f"rules-{rules.stem}", ["rules", str(rules), f"--page={page}"], formats=formats)
        for rules in rule_files()
        for page, formats in [("a4", ["bussproofs", "typst"]), ("slide", ["latex"])]
    ]


def pasted(fragment: str, comment: str) -> str:
    """The document that a user makes by following the comment in a fragment."""
    preamble = "\n".join(re.findall(rf"^{comment}   (.*)", fragment, re.MULTILINE))
    if comment == "//":
        return f"{preamble}\n{fragment}"
    return f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{fragment}\\end{{document}}\n"


def faults(case: Case, format: str, folder: Path) -> list[str]:
    text = twhile(*case.arguments, f"--format={format}")
    if "--fragment" in case.arguments:
        text = pasted(text, "//" if format == "typst" else "%")
    path = folder / f"{case.name}-{format}.{'typ' if format == 'typst' else 'tex'}"
    path.write_text(text)
    if format == "typst":
        assert "#import" not in text, "the document would download a package"
        command = ["typst", "compile", "--input=never-shrink=yes", path.name]
    else:
        command = [case.engine, "-interaction=nonstopmode", "-halt-on-error", path.name]
        if text.startswith(NEEDS_XELATEX) != (case.engine != "pdflatex"):
            return ["the document names the wrong engine"]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=240)
    log = (done.stderr if format == "typst" else path.with_suffix(".log").read_bytes()).decode(errors="replace")
    found = re.findall(r"^(?:!|Overfull|Missing character|Package twhile|error|warning).*", log, re.MULTILINE)
    if done.returncode != 0:
        return found or ["it does not compile"]
    read = subprocess.check_output(["pdftotext", "-raw", path.with_suffix(".pdf"), "-"], text=True)
    return found + [f"it does not say {it}" for it in case.says if squeezed(it) not in squeezed(read)]


def squeezed(text: str) -> str:
    """Small capitals come back from a PDF in either case, and ligatures as one character."""
    return "".join(unicodedata.normalize("NFKC", text).lower().split())


def main(folder: Path) -> int:
    cases = example_cases() + other_cases(folder) + sheet_cases()
    jobs = [(case, format) for case in cases for format in case.formats]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda job: faults(job[0], job[1], folder), jobs))
    for (case, format), found in zip(jobs, results):
        for fault in found[:5]:
            print(f"{case.name} as {format}: {fault}")
    programs, failed = sum(len(files) for _, files in examples()), sum(map(bool, results))
    print(f"{len(jobs)} documents, with {programs} examples and {len(rule_files())} rule files: {failed} failed")
    return int(failed > 0 or programs == 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch)))
