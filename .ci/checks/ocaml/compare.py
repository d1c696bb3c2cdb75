"""Compares twhile's ML with OCaml. Usage: compare.py TWHILE [SEED]"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import oracle
import programs

# The least number of well-typed programs, and of ill-typed ones, that each source must give.
LEAST = 1000
# OCaml has triples and sequences, and ML refuses them with these hints.
NOT_IN_ML = ("does not chain", "needs parentheses")
# To OCaml these are constructors, so applying one to two arguments is already a syntax error.
APPLIED_CONSTANT = re.compile(r"(\btrue|\bfalse|\[\]) +(?!(then|else|in|with)\b)[\w(\[]")


def answers(twhile: str, paths: list[Path]) -> list[str | None]:
    """For each program its type or its kind of error, or None if it is OCaml that ML leaves out."""

    def answer(line: str) -> str | None:
        document = json.loads(line)
        if document["accepted"]:
            return str(document["outputs"][0])
        if document["verdict"] != "rejected":
            return "no answer"
        if document.get("nodes"):
            return oracle.TYPE_ERROR
        hinted = any(hint in json.dumps(document["diagnostics"]) for hint in NOT_IN_ML)
        return None if hinted else oracle.SYNTAX_ERROR

    command = [twhile, "check", "--format", "json", "--depth", "1", *map(str, paths)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=200, check=False)
    return [answer(line) for line in result.stdout.splitlines()]


def compare(twhile: str, source: str, texts: list[str], least: int) -> bool:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(4) as pool:
        paths = [Path(folder, f"p{index}.ml") for index in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        results = list(zip(texts, answers(twhile, paths), pool.map(oracle.answer, paths), strict=True))
    counts: Counter[str] = Counter()
    for text, ours, theirs in sorted(results, key=lambda result: len(result[0])):
        if ours is None:
            counts["outside ML"] += 1
        elif (ours, theirs) == (oracle.TYPE_ERROR, oracle.SYNTAX_ERROR) and APPLIED_CONSTANT.search(text):
            counts["rejected by both, by OCaml's parser"] += 1
        elif ours != theirs:
            counts["DISAGREE"] += 1
            if counts["DISAGREE"] <= 10:
                print(f"{text}\n  twhile: {ours}\n  ocamlc: {theirs}")
        else:
            counts[{oracle.TYPE_ERROR: "ill typed", oracle.SYNTAX_ERROR: "malformed"}.get(ours, "well typed")] += 1
            counts["of those polymorphic"] += "'" in ours
    print(f"{source}: " + ", ".join(f"{count} {name}" for name, count in counts.most_common()))
    return not counts["DISAGREE"] and min(counts["well typed"], counts["ill typed"]) >= least


def generated(twhile: str, seed: int, *options: str) -> list[str]:
    """Small and large programs that twhile derives from the typing rules."""
    texts = []
    for size in (5, 20):
        with tempfile.TemporaryDirectory() as folder:
            command = [twhile, "generate", "--rules", "ml", "--count", "550", "--out", folder]
            command += ["--size", str(size), "--seed", str(seed), *options]
            subprocess.run(command, capture_output=True, timeout=200, check=True)
            texts += [path.read_text() for path in sorted(Path(folder).glob("*.ml"))]
    return texts


def main() -> int:
    twhile, seed = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 1
    results = [
        compare(twhile, "generated", generated(twhile, seed) + generated(twhile, seed, "--ill-typed"), LEAST),
        compare(twhile, "seeded", programs.seeded(3600, seed), LEAST),
        compare(twhile, "generalisations", programs.generalisations(), 20),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
