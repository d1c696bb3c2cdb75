"""Compiles twhile's LaTeX and Typst, and reads the text back from the PDF.

A document passes if it compiles with no overfull box, no missing character and no shrunk tree.
Give a folder as the argument to keep the PDFs.
"""

import math
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from pathlib import Path

import fragments
from documents import compile_faults, poppler, preamble, unsaid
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
    trace = ["trace", "--rules=examples/textbook/while.rules"]
    odd = ["check", *AWKWARD[:2], "-e"]
    return [
        Case("long", ["check", str(long)], ["total_49"]),
        Case("long-slides", ["check", str(long), "--page=slide"], ["total_49"], ["latex", "typst"]),
        Case("wide", ["check", str(wide), "--page=letter"]),
        Case("wide-slides", ["check", str(wide), "--page=slide"]),
        Case("narrow", ["check", "examples/prime.tw", "--width=30"]),
        Case("awkward", ["check", *AWKWARD], strings),
        Case("awkward-wide", [*odd, "all_of({x}, {x}, {x}, {x}, {x}, {x}, {x})"]),
        Case("awkward-rules", ["rules", AWKWARD[1]], ["Odd_$#%{}</script>", "the_type"], engine="xelatex"),
        Case("signs", ["rules", "tests/typeset/signs.rules"]),
        Case("scripts", [*odd, 'größe % имя % 名前 % αβ % "🙂"'], ["größe", "имя", "名前"], ["typst"]),
        Case("scripts", [*odd, "größe % имя % 名前 % αβ"], ["größe", "имя", "名前"], ["latex"], "xelatex"),
        Case("hangul", hangul, ["합계"], engine="xelatex"),
        Case("hangul-lua", hangul, ["합계"], ["latex"], "lualatex"),
        Case("run", ["run", "--derivation", "examples/gcd.tw", "examples/scopes.tw"]),
        Case("trace", [*trace, "x := 3; while ¬(x = 0) do x := x - 1"], ["if-ff", "Final after"]),
        Case("trace-wide", [*trace, "; ".join([f"{'w' * 70} := 1"] * 40), "--page=slide"], formats=["latex", "typst"]),
        Case("trace-proofs", [*trace, "x := 1; y := x", "--derivation"], ["comp2"]),
        Case("trace-all", [*trace, "x := 1 par x := 2", "--all", "--fragment"], ["2 final terms"]),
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


def exercise_cases() -> list[Case]:
    """A sheet and its key in each language, from a seed and from goals."""
    drawn = ["--seed=1", "--count=4", "--mixed"]
    questions = {name: [f"--rules={name}", *drawn] for name in ["twhile", "twhile-plus", "minic", "ml"]}
    questions |= {
        "stlc": ["--rules=examples/textbook/stlc.rules", "--seed=1", "--count=2", "--evaluation"],
        "goals": ["--rules=examples/relations/less.rules", "--goal=? < S(Z)", "--goal=S(Z) < Z"],
        "files": ["examples/minic/sort.mc", "examples/minic/scopes.mc", "--page=letter"],
    }
    return [
        Case(f"{part}-{name}", ["sheet", *arguments, *options], says, ["latex", "typst"])
        for name, arguments in questions.items()
        for part, options, says in [("sheet", [], ["Exercise 2", "Rules"]), ("key", ["--key"], ["Exercise 2"])]
    ]


def slide_cases() -> list[Case]:
    decks = {
        "twhile": ["check", "examples/gcd.tw", "examples/ill-typed/sum.tw"],
        "plus": ["check", "examples/twhile-plus/widths.twp"],
        "minic": ["check", "examples/minic/scopes.mc"],
        "ml": ["check", "examples/ml/map.ml"],
        "run": ["run", "--derivation", "--depth=6", "examples/gcd.tw"],
        "rules": ["rules", "--only=typing"],
        "fragment": ["check", "examples/gcd.tw", "--fragment"],
    }
    return [Case(f"slides-{name}", arguments, formats=["beamer"]) for name, arguments in decks.items()]


def faults(case: Case, format_name: str, folder: Path) -> list[str]:
    text = twhile(*case.arguments, f"--format={format_name}")
    if format_name == "typst":
        path, engine = folder / f"{case.name}.typ", "typst"
    else:
        path, engine = folder / f"{case.name}-{format_name}.tex", case.engine
        if text.startswith(NEEDS_XELATEX) != (engine != "pdflatex"):
            return ["the document names the wrong engine"]
    if "--fragment" in case.arguments:
        kind = "[aspectratio=169]{beamer}" if format_name == "beamer" else "{article}"
        article = f"\\documentclass{kind}\n{preamble(text)}\n\\begin{{document}}\n{text}\\end{{document}}\n"
        text = f"{preamble(text)}\n{text}" if format_name == "typst" else article
    return compile_faults(path, text, engine) or unsaid(path, case.says)


def oldest_typst_faults(folder: Path) -> list[str]:
    path = folder / "oldest.typ"
    text = twhile("rules", "--format=typst") + twhile("check", "examples/gcd.tw", "--format=typst")
    return compile_faults(path, text, os.environ["OLDEST_TYPST"]) or unsaid(path, ["T-While", "where"])


def moved_words(folder: Path) -> list[str]:
    """Each slide of a frame must have all the words of the one before, in the same places, and more."""
    path = folder / "still.tex"
    deck = twhile("derive", "x:int |- x + 1 <= 2 * x : ?", "--format=beamer")
    if found := compile_faults(path, deck, "pdflatex"):
        return found
    pages = poppler("pdftotext", path, "-bbox").decode().split("<page ")[1:]
    slides = [[(float(x), float(y)) for x, y in re.findall(r'xMin="(.*?)" yMin="(.*?)"', page)] for page in pages]
    moved = [
        f"slide {number} moves, or adds nothing"
        for number, (one, two) in enumerate(pairwise(slides), 2)
        if len(one) >= len(two) or any(min(math.dist(old, new) for new in two) > 0.05 for old in one)
    ]
    return moved or ([] if len(slides) == 8 else [f"it has {len(slides)} slides for 7 steps"])


def main(folder: Path) -> int:
    jobs = fragments.jobs(folder)
    jobs["slides stand still"] = partial(moved_words, folder)
    jobs["oldest Typst"] = partial(oldest_typst_faults, folder)
    for case in example_cases() + other_cases(folder) + sheet_cases() + exercise_cases() + slide_cases():
        jobs |= {f"{case.name} as {name}": partial(faults, case, name, folder) for name in case.formats}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda job: job(), jobs.values()))
    for name, found in zip(jobs, results, strict=True):
        for fault in found[:5]:
            print(f"{name}: {fault}")
    programs, failed = sum(len(files) for _, files in examples()), sum(map(bool, results))
    print(f"{len(jobs)} cases, with {programs} examples and {len(rule_files())} rule files: {failed} failed")
    return int(failed > 0 or programs == 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch)))
