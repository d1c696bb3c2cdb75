// Moving through a proof, folding it, and coming back.

import { expect, FAULTS, SORT, test } from "./proof-page.ts";

const PROGRAM = "int x;\nx := x + 1;\nskip";

test("the keys walk and fold the proof", async ({ proofPage, page }) => {
  await proofPage.open("check", "-e", PROGRAM);
  const walk: [string[], string][] = [
    [["ArrowUp"], "x ∉ scope(∅)"],
    [["ArrowRight", "ArrowUp", "ArrowUp", "ArrowRight"], "Γ1 ⊢ x + 1 : int"],
    [["Enter", "j"], "int = int"],
    [["k"], "Γ1 ⊢ x + 1 : int"],
    [["Enter", "j"], "Γ1 ⊢ x : int"],
    [["ArrowDown", "ArrowDown"], "Γ1 ⊢ x := x + 1"],
  ];
  for (const [keys, reached] of walk) {
    await proofPage.press(...keys);
    await proofPage.expectSelected(reached);
  }
  await page.getByRole("group", { name: "Source" }).focus();
  await proofPage.press("ArrowDown");
  await proofPage.expectSelected("Γ1 ⊢ skip");
  await proofPage.press("ArrowUp", "ArrowUp");
  await proofPage.expectSelected(/^∅ ⊢ int x;/);
});

test("a step folds with the pieces above it, and opens for a phrase that it hides", async ({ proofPage, page }) => {
  await proofPage.open("check", "examples/factorial.tw");
  await page.locator('.tw-label[data-line="0"]').click();
  await expect(page.getByRole("treeitem")).toHaveCount(1);
  await expect(page.getByRole("treeitem")).toHaveAttribute("aria-expanded", "false");
  await proofPage.clickSource("- 1");
  await proofPage.expectSelected("Γ2 ⊢ n - 1 : int");
});

test("a folded step opens by one level, by a key or a click", async ({ proofPage, page }) => {
  await proofPage.open("check", "-e", PROGRAM);
  await proofPage.press("Enter", "Enter");
  await expect(page.getByRole("treeitem")).toHaveText([/^∅ ⊢/, "x ∉ scope(∅)", "Γ1 ⊢ x := x + 1; skip"]);
  await proofPage.proof.getByText("⋮").click();
  await expect(page.getByRole("treeitem")).toHaveCount(5);
});

for (const [means, next, previous] of [
  ["keys", "n", "p"],
  ["a remote", "PageDown", "PageUp"],
  ["buttons", "Next", "Previous"],
] as const) {
  test(`a lecture goes one step at a time, forwards and back, by ${means}`, async ({ proofPage, page }) => {
    const use = (name: string) => (means === "buttons" ? proofPage.button(name).click() : proofPage.press(name));
    await proofPage.open("check", "-e", PROGRAM);
    await use(means === "buttons" ? "Step by step" : "s");
    const counts = [1, 3, 5, 8, 10, 11];
    for (const count of counts) {
      await expect(page.getByRole("treeitem")).toHaveCount(count);
      await use(next);
    }
    await expect(proofPage.proof).not.toContainText("⋮");
    for (const count of counts.toReversed()) {
      await expect(page.getByRole("treeitem")).toHaveCount(count);
      await use(previous);
    }
    await use(means === "buttons" ? "Open all" : "a");
    await expect(page.getByRole("treeitem")).toHaveCount(11);
  });
}

test("a lecture keeps its step in sight from piece to piece", async ({ proofPage }) => {
  await proofPage.open("check", SORT);
  await proofPage.press("s");
  for (let count = 0; count < 40; count++) {
    await proofPage.press("n");
    await expect(proofPage.selected).toBeInViewport();
  }
});

test("the arrow keys work after a click on any button", async ({ proofPage, page }) => {
  await proofPage.open("check", "examples/ill-typed/sum.tw");
  const buttons = [
    proofPage.button("Light or dark (t)"),
    proofPage.button("Next failure"),
    proofPage.messages,
    page.getByText("Keys"),
    proofPage.button("Step by step"),
    proofPage.button("Open all"),
  ];
  for (const button of buttons) {
    await button.click();
    await proofPage.press("Home", "ArrowUp");
    await proofPage.expectSelected("x ∉ scope(∅)");
  }
  await proofPage.button("Next failure").focus();
  await proofPage.press("Enter", "ArrowUp");
  await proofPage.expectSelected("Γ2(y) = bool");
});

test("Back and Forward go through the selections, and a reload keeps the last", async ({ proofPage, page }) => {
  await proofPage.open("check", FAULTS);
  await proofPage.clickSource("2.0");
  await proofPage.messages.nth(1).click();
  await proofPage.press("f");
  await page.goBack();
  await proofPage.expectSelected(/3 ≤ 2/);
  await page.goBack();
  await proofPage.expectSelected("Γ3 ⊢ 2.0 : float");
  await page.goBack();
  await proofPage.expectSelected(/^⊢ float half/);
  await page.goForward();
  await page.reload();
  await proofPage.expectSelected("Γ3 ⊢ 2.0 : float");
});

test("a key that is held down is one step for Back", async ({ proofPage, page }) => {
  await proofPage.open("check", "-e", PROGRAM);
  for (let count = 0; count < 5; count++) await page.keyboard.down("j");
  await page.keyboard.up("j");
  await expect(page).toHaveURL(/#step=5$/);
  await page.goBack();
  await proofPage.expectSelected("x ∉ scope(∅)");
});

test("Back returns to the file that was shown before", async ({ proofPage, page }) => {
  await proofPage.open("check", "examples/factorial.tw", "examples/gcd.tw");
  await proofPage.clickSource("- 1");
  await page.getByRole("combobox", { name: "File" }).selectOption({ index: 1 });
  await expect(page).toHaveTitle("examples/gcd.tw");
  await page.goBack();
  await proofPage.expectSelected("Γ2 ⊢ n - 1 : int");
});
