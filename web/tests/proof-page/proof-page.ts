// Makes a page with `twhile --format html`, and uses it as a reader does.

import { spawnSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { test as base, expect, type Locator, type Page } from "@playwright/test";

export const ROOT = resolve(import.meta.dirname, "../../..");
const TWHILE = resolve(ROOT, process.env.TWHILE ?? "target/release/twhile");

export const SORT = "examples/minic/sort.mc";
export const FAULTS = "examples/minic/ill-typed/faults.mc";

export class ProofPage {
  readonly page: Page;
  readonly proof: Locator;
  readonly selected: Locator;
  readonly messages: Locator;
  /** The message about the selected step. */
  readonly message: Locator;
  readonly rule: Locator;
  readonly contexts: Locator;
  #opened = 0;

  constructor(page: Page) {
    this.page = page;
    this.proof = page.getByRole("tree", { name: "Proof" });
    this.selected = page.locator(".tw-selected");
    this.messages = page.locator(".messages button");
    this.message = page.locator(".tw-message");
    this.rule = page.locator(".tw-rule");
    this.contexts = page.locator(".tw-context");
  }

  /** Opens what a command prints, and gives that file's path. */
  async open(...command: string[]): Promise<string> {
    const path = test.info().outputPath(`page-${this.#opened++}.html`);
    const file = openSync(path, "w");
    const { status } = spawnSync(TWHILE, [...command, "--format=html"], {
      cwd: ROOT,
      stdio: ["ignore", file, "ignore"],
    });
    closeSync(file);
    expect(status, `${TWHILE} ${command.join(" ")}`).not.toBeNull();
    await this.page.goto(pathToFileURL(path).href);
    await expect(this.page.locator("main")).toBeVisible();
    return path;
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  step(judgment: string): Locator {
    return this.page.getByRole("treeitem").filter({ has: this.page.getByText(judgment, { exact: true }) });
  }

  /** Clicks the first character of some text in the source. */
  async clickSource(text: string): Promise<void> {
    const line = this.page.locator("[data-number]", { hasText: text }).first();
    await line.scrollIntoViewIfNeeded();
    const { x, y } = await line.evaluate((row, text) => {
      const [range, start] = [new Range(), row.textContent.indexOf(text)];
      range.setStart(row.firstChild!, start);
      range.setEnd(row.firstChild!, start + 1);
      const box = range.getBoundingClientRect();
      return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    }, text);
    await this.page.mouse.click(x, y);
  }

  /** The phrase that is highlighted in the source. */
  marked(): Promise<string> {
    return this.page.evaluate(() => [...(CSS.highlights.get("phrase") ?? [])].map(String).join());
  }

  async expectSelected(judgment: string | RegExp): Promise<void> {
    await expect(this.selected).toHaveText(judgment);
    await expect(this.selected).toBeInViewport({ ratio: 0.9 });
  }

  /** Scrolls through the proof or the sheet, and tells how its trees are drawn. */
  survey(): Promise<{ trees: number; steps: number; overlaps: number; cutOff: number; smallestType: number }> {
    return this.page.evaluate(async () => {
      const pane = document.querySelector(".tw-proof") ?? document.querySelector("main")!;
      for (let top = 0; pane.matches(".tw-proof"); top = pane.scrollTop + pane.clientHeight) {
        pane.scrollTop = top;
        await new Promise(requestAnimationFrame);
        if (pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 1) break;
      }
      const overlap = (first: DOMRect, second: DOMRect) =>
        Math.min(first.right, second.right) - Math.max(first.left, second.left) > 1 &&
        Math.min(first.bottom, second.bottom) - Math.max(first.top, second.top) > 1;
      const [trees, { left, right }] = [[...pane.querySelectorAll(".tw-tree")], pane.getBoundingClientRect()];
      const found = { trees: trees.length, overlaps: 0, cutOff: 0, smallestType: Infinity };
      for (const tree of trees) {
        const boxes = Array.from(tree.querySelectorAll(".tw-judgment"), (node) => node.getBoundingClientRect());
        found.overlaps += boxes.filter((box, index) => boxes.slice(0, index).some((own) => overlap(box, own))).length;
        const parts = Array.from(tree.children, (node) => node.getBoundingClientRect());
        found.cutOff += parts.filter((box) => box.left < left || box.right > Math.min(right, innerWidth)).length;
        found.smallestType = Math.min(found.smallestType, parseFloat(getComputedStyle(tree).fontSize));
      }
      return { ...found, steps: pane.querySelectorAll("[role=treeitem]").length };
    });
  }
}

/** An uncaught error, a complaint on the console or a request for anything but the page fails the test. */
export const test = base.extend<{ proofPage: ProofPage }>({
  proofPage: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on("request", (request) => !request.isNavigationRequest() && faults.push(request.url()));
    await use(new ProofPage(page));
    expect(faults).toEqual([]);
  },
});

export { expect };
