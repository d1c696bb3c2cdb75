import { CATALOGUE_SIZE, expect, test } from "./playground.ts";

test("opens on an example with its proof, which follows each key", async ({ playground, page }) => {
  await expect(playground.panel).toContainText("Derived");
  await expect(playground.proof).toContainText("T-While");
  await playground.write("Program", "bool b; b := ");
  await page.keyboard.type("!true");
  await expect(playground.proof).toContainText("T-Not");
  await expect(playground.proof).not.toContainText("T-While");
});

test("an error is listed, underlined, and marked in the proof", async ({ playground, page }) => {
  await playground.write("Program", "int x;\nx := true");
  await expect(playground.panel).toContainText("Not derivable");
  await expect(playground.problems).toContainText("bool");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("true");
  await expect(playground.proof.locator(".tw-failed").first()).toBeVisible();
  await playground.problems.getByRole("button", { name: "twhile.rules:" }).click();
  await expect(playground.editor("Rules").getByText("T-Assign")).toBeInViewport();
  await playground.press("countdown.tw:2");
  await expect(playground.editor("Program")).toBeFocused();
  await page.keyboard.type("1 // ");
  await expect(playground.panel).toContainText("Derived");
  await expect(playground.problems).toBeEmpty();
});

test("a syntax error leaves the last proof in sight, faded", async ({ playground, page }) => {
  await playground.write("Program", "int x; x :=");
  await expect(playground.problems).toContainText("expected");
  await expect(playground.refusal).toContainText("Mend the errors");
  await expect(playground.proof).toContainText("T-While");
  await expect(page.locator(".proof-view")).toHaveCSS("opacity", "0.3");
});

test("the proof and the errors follow the rules", async ({ playground }) => {
  await playground.pick("Less than");
  await playground.tab("Rules");
  const rules = await playground.text("Rules");
  await playground.write("Rules", rules.replace("L-Succ", "Next"));
  await expect(playground.proof).toContainText("Next");
  await playground.write("Rules", `extends nothing\n`);
  await expect(playground.problems).toContainText("no language or rule file called nothing");
});

test("a goal's unknown is found, and an evaluation is proved", async ({ playground, page }) => {
  await playground.write("Program", "x:int |- x <= 1 : ?");
  await page.getByLabel("Derive").selectOption("goal");
  await expect(playground.proof).toContainText(/x\s*<=\s*1\s*:\s*bool/);
  await expect(playground.problems).toBeEmpty();
  await playground.write("Program", "int x; x := 6 * 7");
  await page.getByLabel("Derive").selectOption("evaluation");
  await expect(playground.proof).toContainText("42");
});

test("a search that fails has a verdict, and no tree", async ({ playground }) => {
  await playground.pick("Security types", "leak.sec (ill-typed)");
  await expect(playground.panel).toContainText(/Not derivable.*has no derivation/);
  await expect(playground.proof).toHaveCount(0);
  await playground.write("Program", "h := l");
  await expect(playground.proof).toContainText("Assign");
  await expect(playground.panel).not.toContainText("Not derivable");
});

test("a long evaluation is proved within a browser's stack", async ({ playground, page }) => {
  await playground.write("Program", "int x; while x <= 2000 do x := x + 1");
  await page.getByLabel("Derive").selectOption("evaluation");
  await expect(playground.proof).toContainText("⇓");
  await expect(playground.refusal).toBeEmpty();
});

test("a step marks its phrase, and the cursor selects its step", async ({ playground, page }) => {
  await playground.write("Program", "int x; x := 20 + 22");
  await playground.proof.locator(".tw-judgment", { hasText: /⊢\s*22\s*:/ }).click();
  await expect(page.locator(".cm-line .phrase")).toHaveText("22");
  await playground.editor("Program").getByText("20").click();
  await expect(playground.proof.locator(".tw-selected")).toContainText("20");
});

test("every example of every language has a proof or a type error", async ({ playground, page }) => {
  test.slow();
  const titles = (name: string) => page.getByRole("combobox", { name }).locator("option").allTextContents();
  const languages = await titles("Language");
  expect(languages.filter((title) => title !== "Your own")).toHaveLength(CATALOGUE_SIZE);
  for (const language of languages) {
    await playground.pick(language);
    for (const example of await titles("Example")) {
      if (example === "Your own") continue;
      await playground.pick(language, example);
      if (example.includes("derivation to mark")) {
        await expect(page.getByLabel("Score")).toBeVisible();
        await playground.pick(language, "Your own");
        await playground.tab("Proof");
        continue;
      }
      await playground.settled();
      const expected = example.includes("ill-typed") ? "Not derivable" : "Derived";
      await expect.soft(playground.panel, `${language}: ${example}`).toContainText(expected, { timeout: 1000 });
    }
  }
});

test("the proof is copied as LaTeX and as Typst", async ({ playground }) => {
  expect(await playground.copy("Copy LaTeX")).toMatch(/\\begin\{prooftree\}[^]*T-While[^]*\\end\{document\}/);
  expect(await playground.copy("Copy Typst")).toMatch(/#let [^]*T-While/);
});
