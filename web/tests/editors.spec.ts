import { expect, test } from "./playground.ts";

const PROGRAM = "int 수; // 😀\nint y;\n수 := 수 + y";

test("programs and rules are coloured by their own grammar", async ({ playground }) => {
  await expect(playground.editor("Program").locator(".token-keyword")).toHaveText(["int", "while", "do"]);
  await playground.pick("Less than");
  await playground.tab("Rules");
  await expect(playground.editor("Rules").locator(".token-rule").first()).toHaveText("L-Succ");
});

test("pointing at a phrase, or F1, shows its judgment and rule", async ({ playground, page }) => {
  await playground.write("Program", "int x; x := 20 + 22");
  await playground.editor("Program").getByText("22", { exact: true }).hover();
  await expect(page.locator(".hover")).toContainText(/22 : int[^]*T-Int/);
  await page.mouse.move(0, 0);
  await playground.write("Program", "bool b; b := true");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("F1");
  await expect(page.locator(".hover")).toContainText("true : bool");
  await page.keyboard.press("Escape");
  await expect(page.locator(".hover")).toHaveCount(0);
});

test("a name leads to its declaration and its uses, and is renamed", async ({ playground, page }) => {
  await playground.write("Program", PROGRAM);
  const cursorLine = () =>
    page.evaluate(() => getSelection()?.anchorNode?.parentElement?.closest(".cm-line")?.textContent);
  await page.keyboard.press("Home");
  await page.keyboard.press("F12");
  await expect.poll(cursorLine).toBe("int 수; // 😀");
  await page.keyboard.press("Shift+F12");
  await expect(page.locator("#toast")).toHaveText("Place 2 of 3");
  await page.keyboard.press("F2");
  await page.getByLabel("New name").fill("total");
  await page.keyboard.press("Enter");
  await expect(playground.editor("Program")).toContainText("total := total + y");
  expect(await playground.text("Program")).toBe(PROGRAM.replaceAll("수", "total"));
});

test("a symbol is completed from its spelling", async ({ playground, page }) => {
  await playground.pick("TWhile", "x:int ⊢ x + 1 : ?");
  await playground.write("Program", "b:bool ");
  await page.keyboard.type("\\vdash");
  await page.getByRole("listbox").getByRole("option", { name: "⊢" }).click();
  await page.keyboard.insertText(" !b : ?");
  await expect(playground.editor("Program")).toHaveText("b:bool ⊢ !b : ?");
  await expect(playground.proof).toContainText("T-Not");
});
