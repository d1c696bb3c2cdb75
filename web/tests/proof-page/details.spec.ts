// What the page tells about a step: its phrase, its rule, its contexts and its failure.

import { readFileSync } from "node:fs";

import { expect, FAULTS, test } from "./proof-page.ts";

test("pointing at a step shows its phrase, its rule and its context", async ({ proofPage, page }) => {
  await proofPage.open("check", "examples/factorial.tw");
  await proofPage.step("Γ2 ⊢ result * n : int").hover();
  expect(await proofPage.marked()).toBe("result * n");
  await expect(proofPage.rule).toContainText("Γ ⊢ e1 * e2 : intT-Mul");
  await expect(proofPage.contexts).toHaveText("Γ2n ↦ intresult ↦ int");
  await page.getByRole("heading", { level: 1 }).hover();
  await expect(proofPage.rule).toContainText("T-Decl");
});

test("clicking the source goes to its judgment", async ({ proofPage }) => {
  await proofPage.open("check", "-e", "/* 🙂 */ int 합계; 합계 := 합계 + 41");
  await proofPage.clickSource("41");
  await proofPage.expectSelected("Γ1 ⊢ 41 : int");
  await proofPage.clickSource("+");
  await proofPage.expectSelected("Γ1 ⊢ 합계 + 41 : int");
  expect(await proofPage.marked()).toBe("합계 + 41");
});

test("a step about types marks its own phrase, and not where the type was declared", async ({ proofPage }) => {
  await proofPage.open("check", FAULTS);
  await proofPage.press("f");
  await proofPage.expectSelected("float fits int ✗");
  expect(await proofPage.marked()).toBe("total = half(5)");
});

test("each message selects its own failure, which shows it with its notes and help", async ({ proofPage }) => {
  await proofPage.open("check", FAULTS);
  const failures = [/float fits int/, /3 ≤ 2/, /total : int\s+✗ needs bool/, /\(totl\)/, /bool passes as int/];
  for (const index of [4, 0, 3, 1, 2]) {
    await proofPage.messages.nth(index).click();
    await proofPage.expectSelected(failures[index]!);
    await expect(proofPage.selected).toContainText("✗");
  }
  await expect(proofPage.message).toContainText("line 8total is declared here");
  await proofPage.press("f");
  await expect(proofPage.message.locator("p")).toHaveText("#5: totl is not declared");
  await expect(proofPage.message.locator("dd")).toHaveText([/^premise 1 of T-Var needs/, "did you mean total?"]);
  await proofPage.press("ArrowDown");
  await expect(proofPage.message).toHaveCount(0);
});

test("a step whose failure is left out shows that message", async ({ proofPage }) => {
  await proofPage.open("check", "--depth=2", "-e", "int x; x := 1 + true");
  await proofPage.press("f");
  await proofPage.expectSelected("Γ1 ⊢ x := 1 + true");
  await expect(proofPage.message).toContainText("expected int, found bool");
});

test("a syntax error is shown with its source", async ({ proofPage }) => {
  await proofPage.open("check", "-e", "int x; x := ");
  await proofPage.messages.click();
  await proofPage.clickSource("x");
  await proofPage.press("ArrowUp", "f", "s");
  await expect(proofPage.message).toContainText("expected");
});

test("a context follows scopes and updates", async ({ proofPage }) => {
  await proofPage.open("run", "--derivation", "-e", "int x; x := 1; { bool x; int y; x := true }; x := x + 1");
  await proofPage.clickSource("true");
  await expect(proofPage.contexts).toHaveText(/^σ\d+x ↦ falsey ↦ 0$/);
  await proofPage.clickSource("+");
  await expect(proofPage.contexts).toHaveText(/^σ\d+x ↦ 1$/);
});

test("a context shows the program's names before the built-in ones", async ({ proofPage }) => {
  await proofPage.open("check", FAULTS);
  await proofPage.clickSource("totl");
  await expect(proofPage.contexts).toHaveText(/^Γ7half ↦ .*main ↦ .*total ↦ .*marks ↦ var int\[2\]getInt ↦ /);
});

test("a context shows arrays and structs in full", async ({ proofPage }) => {
  await proofPage.open("run", "--derivation", "examples/twhile-plus/rectangle.twp");
  await proofPage.clickSource("* (r.high.y");
  await expect(proofPage.contexts.first()).toContainText("Point ↦ struct [x ↦ int, y ↦ int]");
  await expect(proofPage.contexts.last()).toContainText("r ↦ [low ↦ [x ↦ 1, y ↦ 2], high ↦ [x ↦ 5, y ↦ 5]]");

  await proofPage.open(
    "run",
    "--derivation",
    "--rules=minic",
    "-e",
    "int main() { int a[2] = {1, 2}; a[1] = 5; return 0; }",
  );
  await proofPage.clickSource("return");
  await expect(proofPage.contexts.last()).toContainText("array [0 ↦ 1, 1 ↦ 5]");
});

test("a hole does not show its rule", async ({ proofPage }) => {
  const path = await proofPage.open("check", "-e", "int x; x := 1", "--blank=1");
  await proofPage.press("ArrowUp", "ArrowRight");
  await expect(proofPage.rule).toHaveText("A hole to fill");
  expect(readFileSync(path, "utf8")).not.toContain("T-Assign");
});
