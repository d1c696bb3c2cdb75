"""The programs that the checks of the typeset formats share, and running twhile on them."""

import os
import re
import subprocess
from pathlib import Path

TWHILE = Path(os.environ.get("TWHILE", "target/release/twhile")).resolve()
AWKWARD = ["--rules", "tests/typeset/awkward.rules", "tests/typeset/awkward.odd"]


def attempt(*arguments: str) -> subprocess.CompletedProcess[str]:
    """Runs a command, with numbers on standard input for the programs that read."""
    return subprocess.run(
        [TWHILE, *arguments], input="3 " * 100, capture_output=True, text=True, timeout=120, check=False
    )


def twhile(*arguments: str) -> str:
    """What a command prints. It may reject its program, but it must give an answer."""
    done = attempt(*arguments)
    assert done.returncode in (0, 1), f"twhile {' '.join(arguments)}: {done.stderr}"
    return done.stdout


def rule_files() -> list[Path]:
    return sorted([*Path("rules").glob("*.rules"), *Path("examples").rglob("*.rules")])


def examples() -> list[tuple[list[str], list[str]]]:
    """Every program under examples/ that has a checker, in groups: the options that pick a language, and its files."""
    groups: dict[tuple[str, ...], list[str]] = {}
    extensions = {
        rules: found[1]
        for rules in rule_files()
        if (found := re.search(r"^language\s.*\s(\.\w+)", rules.read_text(), re.MULTILINE))
        and re.search(r"^(check|extends)\s", rules.read_text(), re.MULTILINE)
    }
    for path in sorted(Path("examples").rglob("*")):
        readers = [rules for rules, extension in extensions.items() if extension == path.suffix]
        if readers:
            # A shipped language is picked by the extension.
            is_shipped = any(rules.parent.name == "rules" for rules in readers)
            nearest = max(readers, key=lambda rules: len(os.path.commonprefix([str(rules), str(path)])))
            groups.setdefault(() if is_shipped else ("--rules", str(nearest)), []).append(str(path))
    return [(list(options), files) for options, files in groups.items()]


def long_program(statements: int) -> str:
    """A well-typed TWhile program with so many statements at its top level, one a line."""
    forms = [
        "int total_{0}",
        "total_{0} := {0} * (total_{0} + 1) - total_0",
        "if total_{0} <= 100 && !(total_0 = 2) then total_{0} := 1 else {{ bool done; done := true }}",
        "while total_{0} <= 3 do total_{0} := total_{0} + 1",
    ]
    return ";\n".join(forms[index % 4].format(index // 4) for index in range(statements)) + "\n"
