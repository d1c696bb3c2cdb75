// Uses the built site as a visitor does.

import { test as base, expect, type Locator, type Page } from "@playwright/test";

export class Playground {
  readonly page: Page;
  /** The open mode's panel. */
  readonly panel: Locator;
  /** Why the open mode has no answer. */
  readonly refusal: Locator;

  constructor(page: Page) {
    this.page = page;
    this.panel = page.locator("#panels > :visible");
    this.refusal = page.locator("#refusal");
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

  editor(name: "Program" | "Rules" | "Derivation"): Locator {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  /** Replaces an editor's text. */
  async write(name: "Program" | "Rules" | "Derivation", text: string): Promise<void> {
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
