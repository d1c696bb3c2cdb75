"""Uses twhile's HTML pages in Chromium, by mouse and by keyboard."""

import json
import tempfile
import unittest
from pathlib import Path

from chromium import Chromium
from programs import AWKWARD, examples, long_program, rule_files, twhile

# Draws every piece, and counts the pairs of texts in one tree that cover each other.
OVERLAPS = """(view.pieces.forEach(drawPiece), [...document.querySelectorAll('.tree')].flatMap(tree => {
  const boxes = [...tree.querySelectorAll('.judgment')].map(it => it.getBoundingClientRect());
  return boxes.flatMap((a, index) => boxes.slice(index + 1).filter(b =>
    a.left + 1 < b.right && b.left + 1 < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom));
}).length)"""


def judgment(text: str) -> str:
    return f"[...document.querySelectorAll('#proof .judgment')].find(it => it.textContent === {json.dumps(text)})"


def in_source(text: str) -> str:
    return f"(at => range([at, at + 1]))(source.textContent.indexOf({json.dumps(text)}))"


class Page(unittest.TestCase):
    folder: Path
    browser: Chromium

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        cls.browser = Chromium(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.complaints(), [])
        self.assertEqual(self.browser.value("performance.getEntriesByType('resource')"), [])

    def open(self, *arguments: str) -> None:
        page = self.folder / "page.html"
        page.write_text(twhile(*arguments, "--format=html"))
        self.browser.open(page)

    def text(self, selector: str) -> str:
        return str(self.browser.value(f"document.querySelector('{selector}').textContent"))

    def marked(self) -> str:
        return str(self.browser.value("[...CSS.highlights.get('phrase')].join()"))

    def assert_selected(self, text: str) -> None:
        self.assertEqual(self.text(".selected"), text)
        top = self.browser.value("document.querySelector('.selected').getBoundingClientRect().top / innerHeight")
        self.assertTrue(0 < top < 1, "it is out of sight")

    def test_pointing_shows_the_phrase_the_rule_and_the_context(self) -> None:
        self.open("check", "examples/factorial.tw")
        self.browser.point(judgment("Γ2 ⊢ result * n : int"))
        self.assertEqual(self.marked(), "result * n")
        self.assertIn("Γ ⊢ e1 * e2 : intT-Mul", self.text("#rule"))
        self.assertEqual(self.text("#contexts"), "Γ2n ↦ intresult ↦ int")
        self.assertTrue(self.browser.value("listing.getBoundingClientRect().right <= proof.offsetLeft"))

    def test_a_context_follows_scopes_and_updates(self) -> None:
        self.open("run", "--derivation", "-e", "int x; x := 1; { bool x; int y; x := true }; x := x + 1")
        self.browser.point(in_source("true"), click=True)
        self.assertRegex(self.text("#contexts"), r"^σ\d+x ↦ falsey ↦ 0$")
        self.browser.point(in_source("+"), click=True)
        self.assertRegex(self.text("#contexts"), r"^σ\d+x ↦ 1$")

    def test_clicking_the_source_goes_to_its_judgment(self) -> None:
        self.open("check", "-e", "/* 🙂 */ int 합계; 합계 := 합계 + 41")
        self.browser.point(in_source("41"), click=True)
        self.assert_selected("Γ1 ⊢ 41 : int")
        self.browser.point(in_source("+"), click=True)
        self.assert_selected("Γ1 ⊢ 합계 + 41 : int")
        self.assertEqual(self.marked(), "합계 + 41")

    def test_a_subtree_folds_with_the_pieces_above_it(self) -> None:
        self.open("check", "examples/factorial.tw")
        self.browser.point("document.querySelector('.label[data-fold=\"0\"]')", click=True)
        self.assertNotIn("T-Assign", self.browser.value("proof.innerText"))
        self.assertEqual(self.browser.value("element('step-0').ariaExpanded"), "false")
        self.browser.point(in_source("- 1"), click=True)
        self.assert_selected("Γ2 ⊢ n - 1 : int")

    def test_the_keys_walk_and_fold_the_proof(self) -> None:
        self.open("check", "-e", "int x;\nx := x + 1;\nskip")
        for keys, reached in [
            (["Up"], "x ∉ scope(∅)"),
            (["Right", "Up", "Up", "Right"], "Γ1 ⊢ x + 1 : int"),
            (["Enter", "j"], "int = int"),
            (["k"], "Γ1 ⊢ x + 1 : int"),
            (["Enter", "j"], "Γ1 ⊢ x : int"),
            (["Down", "Down"], "Γ1 ⊢ x := x + 1"),
        ]:
            self.browser.press(*keys)
            self.assert_selected(reached)
        self.browser.value("listing.focus()")
        self.browser.press("Down")
        self.assert_selected("Γ1 ⊢ skip")
        self.browser.press("Up", "Up")
        self.assertEqual(self.browser.value("view.selected"), 0)

    def test_failures_are_red_and_one_key_away_in_light_and_dark(self) -> None:
        grounds = []
        for scheme in ("dark", "light"):
            self.browser.emulate("setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
            self.open("check", "examples/ill-typed/sum.tw")
            self.browser.press("f")
            self.assert_selected("Γ2 ⊢ y : bool  ✗ needs int")
            colour = "getComputedStyle(document.querySelector('{}')).{}.match(/\\d+/g).map(Number)"
            red, green, blue = self.browser.value(colour.format(".selected", "color"))
            self.assertGreater(red, max(green, blue) + 80)
            grounds.append(self.browser.value(colour.format("body", "backgroundColor")))
        self.assertLess(sum(grounds[0]) + 500, sum(grounds[1]))
        self.browser.press("t")
        self.assertEqual(self.browser.value(colour.format("body", "backgroundColor")), grounds[0])

    def test_a_hole_does_not_show_its_rule(self) -> None:
        self.open("check", "-e", "int x; x := 1", "--blank=1")
        self.browser.press("Up", "Right")
        self.assertEqual(self.text("#rule-heading"), "A hole to fill")
        self.assertNotIn("T-Assign", (self.folder / "page.html").read_text())

    def test_text_stays_text(self) -> None:
        self.open("check", *AWKWARD)
        self.assertEqual(self.text("#source"), Path(AWKWARD[2]).read_text().rstrip())
        self.assertEqual(self.browser.value(OVERLAPS), 0)
        self.assertIn('"</script><b>--" </script> y', self.text("#proof"))
        self.assertEqual(self.browser.value("document.querySelectorAll('b').length"), 0)

    def test_a_syntax_error_is_shown_with_its_source(self) -> None:
        self.open("check", "-e", "int x; x := ")
        self.browser.point("document.querySelector('#messages button')", click=True)
        self.browser.point(in_source("x"), click=True)
        self.assertIn("expected", self.text("#messages"))

    def test_every_example_and_sheet_is_drawn(self) -> None:
        for options, files in examples():
            self.open("check", *options, *files)
            for index, file in enumerate(files):
                self.browser.value(f"(chooser.selectedIndex = {index}, chooser.dispatchEvent(new Event('change')))")
                self.assertEqual((self.browser.value("document.title"), self.browser.value(OVERLAPS)), (file, 0))
        for rules in rule_files():
            self.open("rules", str(rules))
            self.assertEqual(self.browser.value(OVERLAPS), 0)
            self.assertIn("::=", self.text("#proof"))

    def test_a_long_proof_is_drawn_only_where_it_is_seen(self) -> None:
        program = self.folder / "long.tw"
        program.write_text(long_program(1000) + "; total_0 := false")
        self.open("check", str(program))
        painted = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
        opened = self.browser.value(painted)
        print(f"1,000 statements opened in {opened:.0f} ms")
        self.assertLess(self.browser.value("document.querySelectorAll('.judgment').length"), 500)
        self.browser.press("f")
        self.assertIn("✗", self.text(".selected"))
        self.assert_selected(self.text(".selected"))
        self.assertEqual(self.text("#contexts").count("↦"), 250)


if __name__ == "__main__":
    unittest.main()
