// How the page looks on each screen, and on paper.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";

import type { Locator, Page } from "@playwright/test";

import { expect, ROOT, SORT, test } from "./proof-page.ts";

const WELL_DRAWN = { overlaps: 0, cutOff: 0 };

/** The files in a folder of the project and below it. */
function filesIn(folder: string): string[] {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
}

function ruleFiles(): string[] {
  return [...filesIn("rules"), ...filesIn("examples")].filter((path) => extname(path) === ".rules");
}

/** The text of each page that the browser prints. */
async function printed(page: Page): Promise<string[]> {
  const path = test.info().outputPath("printed.pdf");
  await page.pdf({ path, format: "A4" });
  return execFileSync("pdftotext", [path, "-"], { encoding: "utf8" }).split("\f").slice(0, -1);
}

async function colour(node: Locator, property: string): Promise<number[]> {
  const text = await node.evaluate((own, name) => getComputedStyle(own).getPropertyValue(name), property);
  return text.match(/\d+/g)!.map(Number);
}

test("trees are cut for the width at hand, also when it changes", async ({ proofPage, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await proofPage.open("check", SORT);
  const surveys = [];
  for (const width of [390, 1280, 1920, 390]) {
    await proofPage.clickSource("border + 1;");
    await page.setViewportSize({ width, height: 900 });
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    await proofPage.expectSelected(/border : int$/);
    await proofPage.press("Home");
    const survey = await proofPage.survey();
    expect(survey, `at ${width} px`).toMatchObject(WELL_DRAWN);
    expect(survey.smallestType).toBeGreaterThan(12);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    surveys.push(survey);
  }
  const [phone, laptop, wide, again] = surveys.map(({ trees }) => trees);
  expect(phone! > laptop! && laptop! > wide! && again === phone, `${phone}, ${laptop}, ${wide}`).toBe(true);
  expect(new Set(surveys.map(({ steps }) => steps)).size).toBe(1);
});

test("the source is whole beside the proof, and a longer line wraps", async ({ proofPage, page }) => {
  await proofPage.open("check", SORT);
  const source = page.getByRole("group", { name: "Source" });
  const heights = () => source.locator("[data-number]").evaluateAll((rows) => rows.map((row) => row.clientHeight));
  expect(new Set(await heights())).toEqual(new Set([20]));
  const [left, right] = [await source.boundingBox(), await proofPage.proof.boundingBox()];
  expect(left!.x + left!.width).toBeLessThanOrEqual(right!.x);

  await proofPage.open("check", "-e", `int x; x := ${"1 + ".repeat(80)}2`);
  expect(await source.evaluate((own) => own.scrollWidth - own.clientWidth)).toBe(0);
  await proofPage.clickSource("2");
  await proofPage.expectSelected("Γ1 ⊢ 2 : int");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("a tap on a message shows its failure and its help", async ({ proofPage }) => {
    await proofPage.open("check", "examples/ill-typed/names.tw");
    await proofPage.messages.nth(1).tap();
    await proofPage.expectSelected(/totl/);
    await expect(proofPage.message.getByText("did you mean")).toBeInViewport();
  });
});

for (const width of [390, 1280]) {
  test(`printing from ${width} px gives every subderivation, whole, and no blank page`, async ({ proofPage, page }) => {
    await page.setViewportSize({ width, height: 800 });
    const data = /"application\/json">(.*?)<\/script>/.exec(readFileSync(await proofPage.open("check", SORT), "utf8"));
    const { steps } = JSON.parse(data![1]!) as { steps: { rule?: number }[] };
    await proofPage.press("s");
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    await page.setViewportSize({ width: 680, height: 800 });
    await page.emulateMedia({ media: "print" });
    const labels = page.locator(".tw-paper .tw-label");
    await expect(labels).toHaveCount(steps.filter((step) => step.rule !== undefined).length);
    const ends = await labels.evaluateAll((all) => all.map((label) => label.getBoundingClientRect().right));
    expect(Math.max(...ends)).toBeLessThanOrEqual(680);
    const captions = await page.locator(".tw-paper .tw-caption").count();

    await page.emulateMedia({ media: null });
    const pages = await printed(page);
    expect(pages.filter((text) => !text.includes("⊢"))).toEqual([]);
    expect(pages.join("").match(/\(line \d+\)/g)).toHaveLength(captions);
    expect(pages[0]).toContain("Quicksort");
  });
}

test("a sheet prints with every rule and no blank page", async ({ proofPage, page }) => {
  await proofPage.open("rules", "--rules=minic");
  const pages = await printed(page);
  expect(pages.filter((text) => text.trim() === "")).toEqual([]);
  const rules = await page.locator(".tw-label", { hasText: /^T-/ }).count();
  expect(pages.join("").match(/T-/g)!.length).toBeGreaterThanOrEqual(rules);
});

test("failures are red in light and dark, and a key switches between the two", async ({ proofPage, page }) => {
  const grounds = [];
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await proofPage.open("check", "examples/ill-typed/sum.tw");
    await proofPage.press("f");
    await proofPage.expectSelected("Γ2 ⊢ y : bool ✗ needs int");
    const [red, green, blue] = await colour(proofPage.selected, "color");
    expect(red).toBeGreaterThan(Math.max(green!, blue!) + 80);
    grounds.push(await colour(page.locator("body"), "background-color"));
  }
  expect(grounds[0]![0]! + 200).toBeLessThan(grounds[1]![0]!);
  await proofPage.press("t");
  expect(await colour(page.locator("body"), "background-color")).toEqual(grounds[0]);
});

test("text stays text", async ({ proofPage, page }) => {
  const program = "tests/typeset/awkward.odd";
  await proofPage.open("check", "--rules=tests/typeset/awkward.rules", program);
  const lines = await page.locator("[data-number]").allTextContents();
  expect(lines.join("\n")).toBe(readFileSync(join(ROOT, program), "utf8").trimEnd());
  expect(await proofPage.survey()).toMatchObject(WELL_DRAWN);
  await expect(proofPage.proof).toContainText('"</script><b>--" </script> y');
  await expect(page.locator("b")).toHaveCount(0);
});

test("every example is drawn", async ({ proofPage, page }) => {
  let drawn = 0;
  for (const rules of ruleFiles()) {
    const text = readFileSync(join(ROOT, rules), "utf8");
    const extension = /^(check|extends)\s/m.test(text) && /^language\s.*\s(\.\w+)/m.exec(text)?.[1];
    const folder = dirname(rules) === "rules" ? "examples" : dirname(rules);
    const files = filesIn(folder).filter((path) => extname(path) === extension);
    if (files.length > 0) await proofPage.open("check", "--rules", rules, ...files);
    for (const [index, file] of files.entries()) {
      if (index > 0) await page.getByRole("combobox", { name: "File" }).selectOption({ index });
      await expect(page).toHaveTitle(file);
      expect(await proofPage.survey(), file).toMatchObject(WELL_DRAWN);
      drawn++;
    }
  }
  expect(drawn).toBeGreaterThan(40);
});

test("every rule sheet is drawn, also on a phone", async ({ proofPage, page }) => {
  for (const [index, rules] of ruleFiles().entries()) {
    await page.setViewportSize({ width: index % 2 === 0 ? 390 : 1280, height: 800 });
    await proofPage.open("rules", rules);
    expect(await proofPage.survey(), rules).toMatchObject(WELL_DRAWN);
    await expect(page.getByRole("article")).toContainText("::=");
  }
});

test("a proof of 100,000 statements opens, and is drawn only where it is seen", async ({ proofPage, page }) => {
  const statements = Array.from({ length: 100_000 }, (_, index) => {
    const name = `total_${index >> 2}`;
    return index % 4 === 0 ? `int ${name}` : `${name} := ${name} + ${index}`;
  });
  const program = test.info().outputPath("long.tw");
  writeFileSync(program, `${statements.join(";\n")};\ntotal_0 := false`);
  await proofPage.open("check", program);
  expect(await page.locator(".tw-judgment").count()).toBeLessThan(500);
  await proofPage.press("f");
  await proofPage.expectSelected(/✗/);
  expect(await proofPage.marked()).toBe("total_0 := false");
  await expect(page.locator('[data-number="100001"]')).toBeInViewport();
  await expect(proofPage.button("Show all 25000")).toBeAttached();
  await proofPage.proof.evaluate((pane) => (pane.scrollTop /= 2));
  await expect(proofPage.proof.getByText(/\(line [45]\d{4}\)/).first()).toBeAttached();
});
