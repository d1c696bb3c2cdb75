import { deflateSync } from "node:zlib";

import { expect, Playground, test } from "./playground.ts";

function linkTo(content: unknown): string {
  return `./#v1.${deflateSync(JSON.stringify(content)).toString("base64url")}`;
}

function linkToProgram(text: string, name = "task.tw"): string {
  return linkTo({ rules: "rules/twhile", program: { name, text }, subject: "check", mode: "proof" });
}

test("a reload and other examples lose nothing", async ({ playground, page }) => {
  await playground.write("Program", "int mine; skip");
  await playground.pick("Less than");
  await playground.tab("Rules");
  await playground.write("Rules", (await playground.text("Rules")).replace("L-Succ", "Mine"));
  await playground.tab("Mark a derivation");
  await playground.write("Derivation", "Z < S(Z) by Mine");
  await page.reload();
  await expect(playground.editor("Derivation")).toHaveText("Z < S(Z) by Mine");
  await playground.tab("Proof");
  await expect(playground.proof).toContainText("Mine");
  await playground.pick("TWhile", "gcd.tw");
  await playground.pick("TWhile", "countdown.tw");
  await expect(playground.editor("Program")).toHaveText("int mine; skip");
});

test("restoring the original can be undone", async ({ playground, page }) => {
  await playground.write("Program", "int mine; skip");
  await page.reload();
  await playground.press("Restore original");
  await expect(playground.proof).toContainText("T-While");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(playground.proof).toContainText("mine");
});

test("a link carries changed rules, the goal and the derivation to another browser", async ({
  playground,
  browser,
}) => {
  await playground.pick("Less than");
  await playground.write("Program", "Z < S(Z)");
  await playground.tab("Rules");
  await playground.write("Rules", (await playground.text("Rules")).replace("L-Succ", "다음"));
  await playground.tab("Mark a derivation");
  await playground.write("Derivation", "Z < S(Z) by 다음");
  const link = await playground.copy("Copy link");

  const other = new Playground(await browser.newPage());
  await other.open(link);
  await expect(other.page.getByLabel("Score")).toHaveText("100 / 100");
  await other.page.close();
});

test("a link made on another tab of the page leaves the answer out", async ({ playground }) => {
  await playground.tab("Mark a derivation");
  await playground.write("Derivation", "the answer");
  await playground.tab("Proof");
  await playground.open(await playground.copy("Copy link"));
  await expect(playground.notice).toContainText("your own work is kept");
  await playground.tab("Mark a derivation");
  await expect(playground.editor("Derivation")).not.toContainText("the answer");
});

test("a link keeps the work in progress, by a hash change and in a second tab", async ({
  playground,
  page,
  context,
}) => {
  await playground.write("Program", "int mine; skip");
  await playground.open(linkToProgram("int first; skip"));
  await expect(playground.proof).toContainText("first");
  await playground.press("Back to my work");
  await expect(playground.editor("Program")).toHaveText("int mine; skip");

  const second = new Playground(await context.newPage());
  await second.open(linkToProgram("int second; skip"));
  await second.write("Program", "int changed; skip");
  await Promise.all([page.reload(), second.page.reload()]);
  await expect(playground.editor("Program")).toHaveText("int mine; skip");
  await expect(second.editor("Program")).toHaveText("int changed; skip");
});

test("a link that is opened again is as it was sent, and the work on it is kept", async ({ playground }) => {
  await playground.open(linkToProgram("int sent; skip"));
  await expect(playground.proof).toContainText("sent");
  await playground.write("Program", "int changed; skip");
  await playground.open(linkToProgram("int sent; skip"));
  await expect(playground.editor("Program")).toHaveText("int sent; skip");
  await playground.press("Go on from there");
  await expect(playground.editor("Program")).toHaveText("int changed; skip");
});

test("two tabs on one example share its text", async ({ playground, context }) => {
  const second = new Playground(await context.newPage());
  await second.open();
  await second.write("Program", "int shared; skip");
  await expect(playground.editor("Program")).toHaveText("int shared; skip");
});

test("text from a link stays text", async ({ playground, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await playground.open(linkToProgram(`int x; x := ${markup}`, markup));
  await expect(playground.editor("Program")).toContainText(markup);
  await expect(playground.problems).toContainText(`${markup}:1`);
  await expect(page.getByRole("combobox", { name: "Example" })).toHaveText(markup);
  await expect(page.locator("img[onerror]")).toHaveCount(0);
});

test("a damaged link says so, and changes nothing", async ({ playground }) => {
  const whole = linkToProgram("int x; skip");
  const cases: [link: string, message: string][] = [
    [whole.slice(0, -9), "damaged"],
    [`${whole.slice(0, 30)}AAAA${whole.slice(34)}`, "damaged"],
    ["./#top", "damaged"],
    [linkTo({ rules: 1 }), "damaged"],
    [whole.replace("v1", "v2"), "newer playground"],
    [linkTo({ rules: "rules/none", program: { name: "", text: "" }, subject: "check", mode: "" }), "does not have"],
    [linkToProgram(" ".repeat(5 << 20)), "more text"],
  ];
  await playground.write("Program", "int mine; skip");
  for (const [link, message] of cases) {
    await playground.open(link);
    await expect(playground.notice).toContainText(message);
    await playground.press("Dismiss");
  }
  await expect(playground.editor("Program")).toHaveText("int mine; skip");
});

test("a browser that saves nothing says so, and the page still works", async ({ playground, page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await page.reload();
  await playground.write("Program", "int mine; skip");
  await expect(playground.proof).toContainText("mine");
  await expect(playground.notice).toContainText("will not save your work");
});
