"""Asks `ocamlc -i` for the type of an ML program.

OCaml parses the program's own text. Two things are changed around it: a prelude fixes the
comparisons to ints, and whatever may be generalised is wrapped so that OCaml takes it for a value.
"""

import re
import subprocess
from pathlib import Path

SYNTAX_ERROR = "syntax error"
TYPE_ERROR = "type error"

# OCaml counts a `%raise` of a value as a value, so `value (fun () -> e)` has the type of `e`
# and is exempt from the value restriction. Nothing is ever run.
PRELUDE = "".join(
    f'external {name} : {type_} = "{primitive}";;\n'
    for names, type_, primitive in [
        (["value__"], "(unit -> 'a) -> 'a", "%raise"),
        (["( + )", "( - )", "( * )", "( / )"], "int -> int -> int", "unused"),
        (["( = )", "( <> )", "( < )", "( <= )", "( > )", "( >= )"], "int -> int -> bool", "unused"),
        (["( && )", "( || )"], "bool -> bool -> bool", "unused"),
        (["( ~- )"], "int -> int", "unused"),
        (["not"], "bool -> bool", "unused"),
        (["fst"], "'a * 'b -> 'a", "unused"),
        (["snd"], "'a * 'b -> 'b", "unused"),
    ]
    for name in names
)
OPEN, CLOSE = " value__ (fun () -> ", ") "
TOKEN = re.compile(r"'?[A-Za-z_][\w']*|\d+|;;|::|[-+*/=<>&|]+|\S")
KEYWORDS = {"let", "rec", "in", "fun", "if", "then", "else", "match", "with"}


def ends_expression(token: str) -> bool:
    return token in ")]" or (token[0].isalnum() or token[0] == "_") and token not in KEYWORDS


def phrases(program: str) -> list[str]:
    """Cuts a program at each `;;`, and before each `let` that follows a whole expression."""
    found, start, previous = [], 0, ";;"
    for token in TOKEN.finditer(program):
        if token[0] == ";;" or token[0] == "let" and ends_expression(previous):
            found.append(program[start : token.start()])
            start = token.end() if token[0] == ";;" else token.start()
        previous = token[0]
    return [phrase for phrase in [*found, program[start:]] if phrase.strip()]


def unrestricted(phrase: str) -> str:
    """One phrase as a definition, with each `let`'s and `match`'s subject made a value."""
    # For each open `let`: "head" before its `=`, then what closes its body.
    lets: list[str] = []
    text, end, is_recursive = "", 0, False
    for token in TOKEN.finditer(phrase):
        word = token[0]
        text += phrase[end : token.start()]
        end = token.end()
        if word == "let":
            lets.append("head")
        elif word == "=" and lets and lets[-1] == "head":
            lets[-1] = "" if is_recursive else CLOSE
            word += "" if is_recursive else OPEN
        elif word == "in" and lets:
            word = lets.pop() + word
        elif word in ("match", "with"):
            word = word + OPEN if word == "match" else CLOSE + word
        is_recursive = word == "rec" or is_recursive and token[0] != "="
        text += word
    if not lets:
        return f"let it ={OPEN}{text}{CLOSE}"
    # A pattern is given a name, so that OCaml prints its type.
    return re.sub(r"^\s*let\s*(\([^=]*\)|_|[\w']+\s*,[^=]*)\s*=", r"let (\1) as it =", text) + lets[0]


def renamed(type_: str) -> str:
    """A type with letters from 'a in order of appearance. OCaml keeps those of annotations."""
    indices: dict[str, int] = {}

    def letter(variable: re.Match[str]) -> str:
        laps, offset = divmod(indices.setdefault(variable[0], len(indices)), 26)
        return f"'{chr(ord('a') + offset)}{laps or ''}"

    return re.sub(r"'[\w']+", letter, " ".join(type_.split()))


def answer(path: Path) -> str:
    """The type of the last phrase, or the kind of error."""
    program = re.sub(r"\(\*.*?\*\)", " ", path.read_text(), flags=re.DOTALL)
    translated = path.with_name(f"ocaml_{path.name}")
    translated.write_text(PRELUDE + ";;\n".join(map(unrestricted, phrases(program))))
    command = ["ocamlc", "-i", "-nopervasives", "-w", "-a", str(translated)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    if result.returncode == 0:
        return renamed(result.stdout.rsplit("\nval ", 1)[1].split(":", 1)[1])
    if "Error" not in result.stderr:
        raise RuntimeError(f"ocamlc gave no verdict on {path}: {result.stderr}")
    return SYNTAX_ERROR if "Syntax error" in result.stderr else TYPE_ERROR
