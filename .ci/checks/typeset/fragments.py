"""Pastes fragments into documents that have their own class, fonts and packages.

A document passes if it has the proofs, and its first and last pages are as they were without them.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from documents import compile_faults, poppler, preamble, unsaid
from programs import AWKWARD, twhile

# Each of these would look different after fontenc, lmodern, amsmath, amssymb, stmaryrd or fontspec.
LATEX_TEXT = r"""Office \textbf{bold} \textsf{sans} \texttt{a\_b} caf\'e <|> \textcolor{Maroon}{red}
$\hbar \angle \bigtriangleup x_{\sum} \mathrm{d} a + \dots + \widehat{xyzxyz} \square{2} \checkmark$"""
LATEX_COMMANDS = r"\def\square#1{#1^2} \def\checkmark{ok}"
OWN_FONTS = r"""\usepackage[no-math]{fontspec} \setmainfont{Noto Serif CJK KR} \setsansfont{Noto Sans CJK KR}
\setmonofont{DejaVu Sans Mono}[Scale=0.85]"""
UNICODE_MATH = r"\usepackage{unicode-math} \setmainfont{DejaVu Serif}[Scale=0.8] \setsansfont{DejaVu Sans}[Scale=0.8]"
TIMES = r"\usepackage{mathptmx} \usepackage[scaled=0.9]{helvet}"
OPTIONS = r"\usepackage[dvipsnames]{xcolor} \usepackage[draft]{graphicx}"


@dataclass
class Host:
    """A user's document."""

    name: str
    engine: str
    start: str
    packages: str
    # A page, with @ for what is on it.
    page: str
    text: str

    def document(self, before: str, after: str, parts: list[str]) -> str:
        pages = "\n".join(self.page.replace("@", part) for part in [self.text, *parts, self.text])
        if self.engine.endswith("latex"):
            pages = f"\\begin{{document}}\n{LATEX_COMMANDS}\n{pages}\n\\end{{document}}"
        return f"{self.start}\n{before}\n{self.packages}\n{after}\n{pages}\n"


def latex_hosts() -> list[Host]:
    article = r"\documentclass{article} \pagestyle{empty}"
    beamer = r"\documentclass[aspectratio=169,xcolor=dvipsnames]{beamer} \setbeamertemplate{navigation symbols}{}"
    standalone = r"\documentclass[multi=sheet]{standalone}"
    page = "@\n\\newpage"
    frame = "\\begin{frame}[allowframebreaks]\n@\n\\end{frame}"
    sheet = "\\begin{sheet}\n@\n\\end{sheet}"
    foreign = f"{LATEX_TEXT} 한글 Привет"
    return [
        Host("article", "pdflatex", article, OPTIONS, page, LATEX_TEXT),
        Host("article-times", "pdflatex", article, TIMES + OPTIONS, page, LATEX_TEXT),
        Host("article-fonts", "xelatex", article, OWN_FONTS + OPTIONS, page, foreign),
        Host("article-math", "xelatex", article, UNICODE_MATH + OPTIONS, page, f"{LATEX_TEXT} Привет $α ≤ ℕ$"),
        Host("beamer", "pdflatex", beamer, "", frame, LATEX_TEXT),
        Host("beamer-fonts", "xelatex", beamer, OWN_FONTS, frame, foreign),
        Host("standalone-times", "pdflatex", standalone, TIMES + OPTIONS, sheet, LATEX_TEXT),
        Host("standalone-fonts", "xelatex", standalone, OWN_FONTS + OPTIONS, sheet, foreign),
    ]


def typst_hosts() -> list[Host]:
    places = [
        ("auto", "width: auto, height: auto", "@"),
        ("auto-width", "width: auto", "@"),
        ("auto-height", "height: auto", "@"),
        ("auto-box", "width: auto, height: auto", "#box(stroke: 1pt, inset: 2pt)[\n@\n]"),
        ("auto-grid", "width: auto, height: auto", "#grid(columns: 2, [Beside], [\n@\n])"),
        ("box", "", "#box[\n@\n]"),
        ("grid", "", "#grid(columns: (auto, 1fr), [\n@\n], [Beside])"),
        ("columns", "flipped: true", "#columns(2)[\n@\n]"),
    ]
    text = "= Title\nOffice *bold* `code` Привет $a + b_1$ #lorem(30)\n\n#lorem(9)"
    style = '#set text(font: "DejaVu Serif", size: 9pt)\n#set par(justify: true, first-line-indent: 1em)'
    return [
        Host(f"typst-{name}", "typst", f"#set page({page})", style, f"{place}\n#pagebreak(weak: true)", text)
        for name, page, place in places
    ]


def fragments(host: Host, format_name: str) -> dict[str, str]:
    """Fragments, each under a phrase that it must show."""
    signs = "".join(re.findall(r"\('([^ -~])', r\"", Path("src/render/typeset/signs.rs").read_text()))
    commands = {
        "T-Assign": ["check", "-e", "int n; n := n + true"],
        "T-While": ["rules", "twhile"],
        "a_b<|>{größe}ÿþ": ["check", *AWKWARD[:2], "-e", '"a_b<|>{größe}ÿþ"'],
        "T$String#": ["check", *AWKWARD[:2], "-e", f'"{signs}"'],
    }
    if host.engine != "pdflatex":
        commands["합계"] = ["check", "-e", "int 합계; int имя"]
    options = ["--fragment", f"--format={format_name}", "--width=60"]
    return {phrase: twhile(*command, *options) for phrase, command in commands.items()}


def own_pages(path: Path) -> list[tuple[list[str], list[bytes], bytes]]:
    """The words, the fonts and the picture of the first and the last page."""
    count = re.findall(r"^Pages: +(\d+)", poppler("pdfinfo", path).decode(), re.MULTILINE)[0]
    pages = []
    for number in ("1", count):
        only = ("-f", number, "-l", number)
        fonts = sorted(re.findall(rb"^[A-Z]{6}\+(\S+)", poppler("pdffonts", path, *only), re.MULTILINE))
        # How a sign reads depends on what else its font is used for, so signs are left to the picture.
        words = re.findall(r"[^\W\d]{2,}", poppler("pdftotext", path, *only).decode())
        pages.append((words, fonts, poppler("pdftoppm", path, "-r", "100", *only)))
    return pages


def faults(host: Host, folder: Path) -> list[str]:
    is_latex = host.engine.endswith("latex")
    extension = "tex" if is_latex else "typ"
    bare = folder / f"{host.name}-bare.{extension}"
    if found := compile_faults(bare, host.document("", "", []), host.engine):
        return found
    expected = own_pages(bare)
    for format_name in ["latex", "bussproofs"] if is_latex else ["typst"]:
        parts = fragments(host, format_name)
        preambles = {preamble(part) for part in parts.values()}
        assert len(preambles) == 1, "fragments ask for different preambles"
        # The document's own packages come after one preamble, and before the other.
        before, after = ("", preambles.pop()) if format_name == "bussproofs" else (preambles.pop(), "")
        path = folder / f"{host.name}-{format_name}.{extension}"
        problems = compile_faults(path, host.document(before, after, list(parts.values())), host.engine)
        if not problems:
            problems = unsaid(path, list(parts))
            if own_pages(path) != expected:
                problems.append("the document's own pages changed")
        found += [f"as {format_name}: {problem}" for problem in problems]
    return found


def cropped_faults(format_name: str, folder: Path) -> list[str]:
    """A page that takes the size of its content has a small proof above its `where`, and no more."""
    fragment = twhile("check", "-e", "int n; n := 1", "--fragment", f"--format={format_name}")
    if format_name == "typst":
        path, engine = folder / "cropped.typ", "typst"
        text = f"#set page(width: auto, height: auto, margin: 0pt)\n{preamble(fragment)}\n{fragment}"
    else:
        path, engine = folder / f"cropped-{format_name}.tex", "pdflatex"
        text = f"\\documentclass{{standalone}}\n{preamble(fragment)}\n\\begin{{document}}\n{fragment}\\end{{document}}"
    if found := compile_faults(path, text, engine):
        return found
    size = re.findall(r"^Page size: +([\d.]+) x ([\d.]+)", poppler("pdfinfo", path).decode(), re.MULTILINE)[0]
    fits = 250 < float(size[0]) < 340 and 60 < float(size[1]) < 110
    return unsaid(path, ["T-Decl", "where"]) + ([] if fits else [f"the page is {size}"])


def wrong_engine_faults(folder: Path) -> list[str]:
    text = twhile("check", "examples/hangul.tw", "--format=latex")
    found = compile_faults(folder / "wrong-engine.tex", text, "pdflatex")
    return [] if any("needs XeLaTeX or LuaLaTeX" in fault for fault in found) else ["it names no other engine"]


def jobs(folder: Path) -> dict[str, Callable[[], list[str]]]:
    hosts = latex_hosts() + typst_hosts()
    return {
        **{host.name: partial(faults, host, folder) for host in hosts},
        **{f"cropped {name}": partial(cropped_faults, name, folder) for name in ("latex", "bussproofs", "typst")},
        "wrong engine": partial(wrong_engine_faults, folder),
    }
