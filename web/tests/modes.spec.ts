import { expect, test } from "./playground.ts";

test("a run shows its results, and reads its input", async ({ playground, page }) => {
  await playground.pick("TWhile", "factorial.tw");
  await playground.tab("Run");
  await expect(playground.panel).toContainText("result = 3628800");
  await playground.pick("MiniC snippets");
  await playground.write("Program", "int n; n = getInt(); putInt(n * 2);");
  await page.getByLabel("Input").fill("21");
  await expect(page.getByLabel("Output")).toContainText("42");
  await expect(playground.panel).toContainText("Finished");
});

test("an ill-typed program runs only if asked to, and gets stuck", async ({ playground, page }) => {
  await playground.write("Program", "int x; x := true + 1");
  await playground.tab("Run");
  await expect(playground.refusal).toContainText("Mend the errors");
  await page.getByLabel("Run it even if it is ill-typed").check();
  await expect(playground.panel).toContainText("stuck");
});

test("a trace follows one order of steps, or all", async ({ playground, page }) => {
  await playground.tab("Trace");
  await expect(playground.refusal).toContainText("TWhile has no relation that takes one step at a time");
  await expect(playground.refusal).not.toContainText("--relation");
  await playground.pick("Booleans and numbers");
  await expect(playground.panel).toContainText(/E-PredSucc[^]*A value after 4 steps/);
  await playground.pick("While, in small steps");
  await playground.write("Program", "x := 1 par x := 2");
  await page.getByLabel("Try every order").check();
  await expect(playground.panel).toContainText("x ↦ 1");
  await expect(playground.panel).toContainText("x ↦ 2");
});

test("a hunt shows its progress, and finds nothing in sound rules", async ({ playground, page }) => {
  await playground.pick("Booleans and numbers");
  await playground.tab("Hunt");
  await playground.press("Hunt");
  await expect(playground.panel).toContainText(/\d+ tested/);
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(playground.panel).toContainText("No counterexample to Arith");
});

test("a hunt finds what a deleted premise lets through, with its proof", async ({ playground }) => {
  await playground.pick("Booleans and numbers");
  await playground.tab("Rules");
  const rules = await playground.text("Rules");
  await playground.write("Rules", rules.replace(/t₁ : Bool +/, "t₁ : T′   "));
  await playground.tab("Hunt");
  await playground.press("Hunt");
  await expect(playground.panel).toContainText(/gets stuck|Progress does not hold/);
  await expect(playground.proof).toContainText("T-If");
});

test("a derivation gets the score and the feedback of `twhile verify`", async ({ playground, page }) => {
  await playground.write("Program", "bool b; b := true");
  await playground.tab("Mark a derivation");
  const steps = ["|- bool b; b := true by T-Decl", "  b:bool |- b := true by T-Assign", "    b:bool |- true : bool by"];
  await playground.write("Derivation", `${steps.join("\n")} T-Int`);
  await expect(playground.panel).toContainText("wrong, 2 of 3 steps right");
  await expect(playground.panel.getByRole("button", { name: "derivation:3" })).toBeVisible();
  await playground.write("Derivation", `${steps.join("\n")} T-True`);
  await expect(page.getByLabel("Score")).toHaveText("100 / 100");

  await playground.write("Program", "skip");
  await expect(playground.panel.locator(".verdict")).toContainText("wrong");
  await page.getByLabel("It must be for this program").uncheck();
  await expect(page.getByLabel("Score")).toHaveText("100 / 100");
});
