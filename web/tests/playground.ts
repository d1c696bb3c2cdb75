// Uses the built site as a visitor does.

import { readdirSync } from "node:fs";

import { test as base, expect, type Locator, type Page } from "@playwright/test";

const RULE_FOLDERS = ["rules", "examples/textbook", "examples/relations", "examples/languages"];

/** How many rule files the repository has for the site to offer. */
export const CATALOGUE_SIZE = RULE_FOLDERS.flatMap((folder) => readdirSync(`../${folder}`)).filter((name) =>
  name.endsWith(".rules"),
).length;

type EditorName = "Program" | "Rules" | "Derivation";

export class Playground {
  readonly page: Page;
  /** The open mode's panel. */
  readonly panel: Locator;
  /** Why the open mode has no answer. */
  readonly refusal: Locator;
  readonly proof: Locator;
  /** What is listed under the editors. */
  readonly problems: Locator;
  readonly notice: Locator;

  constructor(page: Page) {
    this.page = page;
    this.panel = page.locator("#panels > :visible");
    this.refusal = page.locator("#refusal");
    this.proof = this.panel.locator(".tw-proof");
    this.problems = page.locator("#problems");
    this.notice = page.locator("#notice");
  }

  async open(address = "./"): Promise<void> {
    await this.page.goto(address);
    await this.settled();
  }

  /** Waits for the open mode's job to end. */
  async settled(): Promise<void> {
    await expect(this.page.locator("#panels")).toHaveAttribute("aria-busy", "false");
  }

  async pick(language: string, example?: string): Promise<void> {
    await this.page.getByRole("combobox", { name: "Language" }).selectOption({ label: language });
    if (example) await this.page.getByRole("combobox", { name: "Example" }).selectOption({ label: example });
  }

  async tab(name: string): Promise<void> {
    await this.page.getByRole("tab", { name }).click();
  }

  async press(name: string): Promise<void> {
    await this.page.getByRole("button", { name, exact: true }).click();
  }

  editor(name: EditorName): Locator {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  /** Presses a button, and gives what that has put on the clipboard. */
  async copy(name: string): Promise<string> {
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.press(name);
    await expect.poll(read).not.toBe("");
    return read();
  }

  /** An editor's whole text, of which it draws only what is in sight. */
  async text(name: EditorName): Promise<string> {
    await this.editor(name).focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+c");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Replaces an editor's text. */
  async write(name: EditorName, text: string): Promise<void> {
    await this.editor(name).focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }
}

/** Gives each test the site, open on its first example. An uncaught error fails the test. */
export const test = base.extend<{ playground: Playground }>({
  playground: async ({ page, context }, use) => {
    const errors: Error[] = [];
    context.on("weberror", (error) => errors.push(error.error()));
    const playground = new Playground(page);
    await playground.open();
    await use(playground);
    expect(errors).toEqual([]);
  },
});

export { expect };
