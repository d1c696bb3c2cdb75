import { readFile } from "node:fs/promises";

import type { Locator } from "@playwright/test";

import { test as base, expect, type Playground } from "./playground.ts";

const COUNTDOWN = "int x; while 1 <= x do x := x - 1";
const COUNTDOWN_RULES = "T-Decl T-While T-Le T-Int T-Var T-Assign T-Sub T-Var T-Int";
const ILL_TYPED = "int x; while x + 1 do x := y";

/** The mode's own parts, and what a student does with them. */
class Prover {
  readonly site: Playground;
  readonly status: Locator;
  readonly feedback: Locator;
  readonly selected: Locator;
  readonly derivation: Locator;

  constructor(site: Playground) {
    this.site = site;
    this.status = site.panel.locator(".prove-status");
    this.feedback = site.panel.getByRole("alert");
    this.selected = site.panel.getByLabel("Selected judgment");
    this.derivation = site.panel.getByLabel("Your derivation");
  }

  /** Clicks buttons in turn. */
  async press(...names: string[]): Promise<void> {
    for (const name of names) {
      await this.site.settled();
      await this.site.press(name);
    }
    await this.site.settled();
  }

  async apply(rules: string): Promise<void> {
    await this.press(...rules.split(" "));
  }

  /** Types each word and Enter, without waiting for the engine. */
  async type(words: string): Promise<void> {
    await this.site.page.keyboard.type(`${words.replaceAll(" ", "\n")}\n`);
  }

  async tabTo(target: Locator, key = "Tab"): Promise<void> {
    for (let count = 0; count < 60; count += 1) {
      if (await target.evaluate((own) => own === document.activeElement)) return;
      await this.site.page.keyboard.press(key);
    }
    throw new Error(`${key} does not lead to ${target.toString()}`);
  }

  button(name: string): Locator {
    return this.site.page.getByRole("button", { name, exact: true });
  }

  /** The text of the file that an action saves. */
  async saved(action: () => Promise<void>): Promise<string> {
    const [download] = await Promise.all([this.site.page.waitForEvent("download"), action()]);
    return readFile(await download.path(), "utf8");
  }

  /** Has an answer marked, as `twhile verify` does. */
  async expectFullMarks(answer: string, grade: string): Promise<void> {
    await this.site.tab("Mark a derivation");
    await this.site.write("Derivation", answer);
    await expect(this.site.page.getByLabel("Score")).toHaveText("100 / 100");
    await expect(this.site.panel.locator(".verdict")).toContainText(grade);
  }
}

const test = base.extend<{ prover: Prover }>({
  prover: async ({ playground }, use) => {
    await playground.write("Program", COUNTDOWN);
    await playground.tab("Prove it yourself");
    await playground.settled();
    await use(new Prover(playground));
  },
});

test("a proof is built by mouse, and its saved answer gets full marks", async ({ prover }) => {
  await expect(prover.status).toHaveText("Pick a rule for the goal");
  await prover.apply("T-Decl T-While");
  await expect(prover.status).toHaveText("2 open judgments");
  await prover.derivation.locator(".prove-open", { hasText: ":=" }).click();
  await prover.apply("T-Assign T-Sub T-Var T-Int T-Le T-Int T-Var");
  await expect(prover.status).toHaveText("✓ Derived: 100 / 100");
  await prover.expectFullMarks(await prover.saved(() => prover.press("Save answer")), "correct");
});

test("a wrong rule is refused with its reason, and the rules stay in place", async ({ prover }) => {
  await prover.apply("T-Decl T-While T-Le T-Int");
  const place = await prover.button("T-Int").boundingBox();
  await prover.apply("T-Int");
  await expect(prover.feedback).toHaveText("T-Int concludes Γ ⊢ n : int, but x is not a numeral");
  await expect(prover.status).toHaveText("2 open judgments");
  expect(await prover.button("T-Int").boundingBox()).toEqual(place);
  await prover.apply("T-Var");
  await expect(prover.feedback).toBeEmpty();
});

test("steps are undone, redone and taken back", async ({ prover }) => {
  await prover.apply("T-Decl T-While T-Le");
  await prover.press("Undo", "Undo");
  await expect(prover.derivation).not.toContainText("T-While");
  await prover.press("Redo");
  await expect(prover.derivation).toContainText("T-While");
  await prover.derivation.getByText("T-Decl").click();
  await prover.press("Take back");
  await expect(prover.status).toHaveText("Pick a rule for the goal");
  await prover.press("Undo");
  await expect(prover.status).toHaveText("2 open judgments");
});

test("what a rule leaves open is filled in, and a hint leads out of a dead end", async ({ prover, page }) => {
  await prover.site.pick("Declarative subtyping");
  await prover.apply("T-App T-Abs T-Var T-Sub");
  await page.getByLabel("Value of ?S").fill("true");
  await prover.press("Fill in");
  await expect(prover.feedback).toHaveText("expected a type, but true is a term");
  await page.getByLabel("Value of ?S").fill("Bool");
  await prover.press("Fill in");
  await expect(prover.selected).toHaveText("∅ ⊢ true : Bool");
  await prover.press("T-True", "Hint");
  await expect(prover.feedback).toContainText("Apply S-Top.");
  await prover.press("Do it");
  await expect(prover.status).toContainText("100 / 100");

  await prover.site.pick("Deduction with lists");
  await prover.site.write("Program", "ε ⊢ p → q ∨ p");
  await prover.press("→I", "∨I₁", "Hint", "More");
  await expect(prover.feedback).toContainText(/dead end.*Take back ∨I₁/);
  await prover.press("Do it", "∨I₂", "Hyp");
  await expect(prover.selected).toHaveText("p ∈ p");
  await prover.press("Hint", "Do it");
  await expect(prover.status).toContainText("100 / 100");
});

test("the place of a failure is the student's to find", async ({ prover }) => {
  await prover.site.write("Program", ILL_TYPED);
  await expect(prover.site.problems).toContainText("bool");
  await expect(prover.site.problems).toBeHidden();
  await prover.press("T-Decl", "This is where it fails");
  await expect(prover.feedback).toContainText("the cause is further up");
  await prover.press("T-While", "This is where it fails");
  await expect(prover.feedback).toContainText("Yes, it fails here.");
  await expect(prover.status).toContainText("100 / 100");
  await prover.apply("T-Add T-Var T-Int");
  await expect(prover.derivation).toContainText("✗ needs bool");
  await expect(prover.status).toHaveText("✓ You have shown where it fails: 100 / 100");
  await prover.expectFullMarks(await prover.saved(() => prover.press("Save answer")), "refuted");
  await expect(prover.site.problems).toBeVisible();
});

test("a goal that cannot be read is reported, and the steps outlast the edit", async ({ prover }) => {
  await prover.site.write("Program", "int x; x := 1");
  await prover.apply("T-Decl T-Assign T-Int");
  await prover.site.write("Program", "int x; x :=");
  await expect(prover.site.problems).toBeVisible();
  await prover.site.write("Program", "int x; x := x");
  await expect(prover.status).toContainText("1 earlier move no longer applies");
  await prover.apply("T-Var");
  await expect(prover.status).toContainText("100 / 100");
});

test("the keyboard alone builds a proof, undoes, moves about and saves", async ({ playground, page }) => {
  const prover = new Prover(playground);
  await playground.write("Program", COUNTDOWN);
  await prover.tabTo(page.getByRole("tab", { name: "Proof", exact: true }));
  await page.keyboard.press("ArrowRight");
  await prover.tabTo(prover.derivation);
  await prover.type("decl while le true");
  await expect(prover.feedback).toContainText("T-True concludes");
  await page.keyboard.press("Control+z");
  await expect(prover.selected).toContainText("1 <= x : bool");
  await page.keyboard.press("ArrowRight");
  await expect(prover.selected).toContainText("x := x - 1");
  await page.keyboard.press("ArrowDown");
  await expect(prover.selected).toContainText("while");
  await page.keyboard.press("Control+Shift+z");
  await prover.type("int var assign sub var int");
  await expect(prover.status).toContainText("100 / 100");
  await expect(prover.derivation).toBeFocused();
  await prover.tabTo(prover.button("Save answer"), "Shift+Tab");
  expect(await prover.saved(() => page.keyboard.press("Enter"))).toContain("x := x - 1   by T-Assign");
});

test("the keyboard alone fills in, asks for a hint and marks a failure", async ({ prover, page }) => {
  await prover.site.pick("Declarative subtyping");
  await prover.tabTo(prover.derivation);
  await prover.type("app abs var sub");
  await prover.tabTo(page.getByLabel("Value of ?S"), "Shift+Tab");
  await prover.type("Bool");
  await expect(prover.selected).toHaveText("∅ ⊢ true : Bool");
  await prover.tabTo(prover.button("Hint"));
  await page.keyboard.press("Enter");
  await expect(prover.feedback).toContainText("Apply T-True.");
  await page.keyboard.press("Enter");
  await prover.type("top");
  await expect(prover.status).toContainText("100 / 100");

  await prover.site.pick("TWhile");
  await prover.site.write("Program", "skip; while 1 + 2 do skip");
  await prover.site.settled();
  await prover.tabTo(prover.derivation);
  await prover.type("seq skip while");
  await expect(prover.selected).toContainText("1 + 2 : bool");
  await prover.tabTo(prover.button("This is where it fails"), "Shift+Tab");
  await page.keyboard.press("Enter");
  await expect(prover.feedback).toContainText("Yes, it fails here.");
  await prover.type("add int int");
  await expect(prover.status).toContainText("You have shown where it fails");
});

test("a reload keeps the steps, and those that were undone", async ({ prover, page }) => {
  await prover.press("T-Decl", "T-While", "T-Le", "Undo");
  await page.reload();
  await expect(prover.status).toHaveText("2 open judgments");
  await prover.press("Redo");
  await expect(prover.status).toHaveText("3 open judgments");
});

test("a link carries an exercise, with its steps or without", async ({ prover }) => {
  await prover.site.write("Program", ILL_TYPED);
  await prover.apply("T-Decl T-While");
  const [exercise, attempt] = [await prover.site.copy("Link to exercise"), await prover.site.copy("Copy link")];
  await prover.site.page.evaluate(() => {
    localStorage.clear();
    sessionStorage.clear();
  });
  await prover.site.page.reload();
  await prover.site.open(exercise);
  await expect(prover.status).toHaveText("Pick a rule for the goal");
  await expect(prover.selected).toContainText(ILL_TYPED);
  await prover.site.open(attempt);
  await expect(prover.status).toHaveText("2 open judgments");
});

test("an exercise's link goes on where the student stopped", async ({ prover, page }) => {
  await expect(prover.status).toHaveText("Pick a rule for the goal");
  const exercise = await prover.site.copy("Link to exercise");
  await prover.site.open(exercise);
  await expect(page.locator("#language option:checked")).toContainText("Link 1");
  await prover.apply("T-Decl T-While");
  await expect(prover.status).toHaveText("2 open judgments");
  await prover.site.open(exercise);
  await expect(page.getByRole("button", { name: "Start afresh" })).toBeVisible();
  await expect(prover.status).toHaveText("2 open judgments");
  await page.getByRole("button", { name: "Start afresh" }).click();
  await expect(prover.status).toHaveText("Pick a rule for the goal");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 780 }, hasTouch: true });

  test("the rules are in sight from the start", async ({ page, prover }) => {
    await expect(prover.status).toHaveText("Pick a rule for the goal");
    await expect(page.locator(".prove-choices")).toBeInViewport({ ratio: 0.9 });
  });

  test("a proof is an outline that fits the screen", async ({ prover, page }) => {
    await prover.apply(COUNTDOWN_RULES);
    await expect(prover.status).toContainText("100 / 100");
    await expect(prover.derivation.locator(".prove-row")).toHaveCount(14);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});
