// Starts the page: its header, the file that is shown, and the history of selections.

/** @import { ProofData } from "../viewer/data.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
/** @import { SheetData } from "./sheet.js" */
import { pressKey } from "../viewer/controls.js";
import { create } from "../viewer/dom.js";
import { mountReport } from "./report.js";
import { mountSheet } from "./sheet.js";

class Page {
  #parts;
  #chooser = create("select", "");
  #verdict = create("span", "verdict");
  #main = create("main", "");
  #index = -1;
  /** @type {{viewer?: Viewer, destroy: () => void} | undefined} */
  #mounted;
  /** A key that is held down adds to the history once, when it is let go. */
  #isKeyHeld = false;
  /** The last address that was written, whose `hashchange` is no news. */
  #written = "";

  /** @param {(ProofData | SheetData)[]} parts */
  constructor(parts) {
    this.#parts = parts;
    for (const part of parts) {
      const verdict = "verdict" in part && part.verdict ? ` (${part.verdict})` : "";
      this.#chooser.add(new Option(part.name + verdict));
    }
    this.#chooser.ariaLabel = "File";
    const title = parts.length > 1 ? this.#chooser : create("h1", "", parts[0]?.name ?? "");
    const theme = Object.assign(create("button", "theme"), { title: "Light or dark (t)" });
    theme.addEventListener("click", (event) => {
      switchTheme();
      if (event.detail > 0) this.#mounted?.viewer?.focus();
    });
    document.body.append(create("header", "tw-toolbar", title, this.#verdict, theme), this.#main);
    this.#listen();
    this.#follow();
    this.#mounted?.viewer?.focus();
  }

  #listen() {
    let isChosenByKey = false;
    this.#chooser.addEventListener("keydown", () => (isChosenByKey = true));
    this.#chooser.addEventListener("pointerdown", () => (isChosenByKey = false));
    this.#chooser.addEventListener("change", () => {
      this.#show(this.#chooser.selectedIndex);
      this.#record();
      if (!isChosenByKey) this.#mounted?.viewer?.focus();
    });
    addEventListener("hashchange", () => {
      if (location.hash !== this.#written) this.#follow();
    });
    addEventListener("keydown", (event) => (this.#isKeyHeld = event.repeat), { capture: true });
    addEventListener("keyup", () => {
      if (!this.#isKeyHeld) return;
      this.#isKeyHeld = false;
      this.#record();
    });
    // The viewer's keys work wherever the focus is.
    addEventListener("keydown", (event) => {
      const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
      if (event.key === "t" && isPlain && event.target !== this.#chooser) switchTheme();
      else if (this.#mounted?.viewer) pressKey(this.#mounted.viewer, event);
    });
  }

  /** @param {number} index */
  #show(index) {
    const part = this.#parts[index];
    if (!part || index === this.#index) return;
    this.#chooser.selectedIndex = this.#index = index;
    document.title = part.name;
    const verdict = "verdict" in part ? part.verdict : "";
    Object.assign(this.#verdict, { textContent: verdict, className: `verdict ${verdict}` });
    this.#mounted?.destroy();
    this.#mounted =
      "blocks" in part ? mountSheet(this.#main, part) : mountReport(this.#main, part, () => this.#record());
  }

  /** Goes to the file and the step that the address names. */
  #follow() {
    const address = new URLSearchParams(location.hash.slice(1));
    /** @param {string} name */
    const count = (name) => Math.max(parseInt(address.get(name) ?? "") || 0, 0);
    this.#written = location.hash;
    this.#show(Math.min(count("file"), this.#parts.length - 1));
    const viewer = this.#mounted?.viewer;
    if (viewer && viewer.selected !== count("step")) viewer.select(count("step"));
  }

  /** Puts the selection in the address, so that Back returns to the one before. */
  #record() {
    const file = this.#parts.length > 1 ? `file=${this.#index}&` : "";
    const step = this.#mounted?.viewer?.selected ?? 0;
    const isStart = location.hash === "" && this.#index === 0 && step === 0;
    if (!this.#isKeyHeld && !isStart) location.hash = this.#written = `#${file}step=${step}`;
  }
}

function switchTheme() {
  const { style } = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : prefersDark;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @param {Element} script */
function readPart(script) {
  /** @type {unknown} */
  const part = JSON.parse(script.textContent);
  script.remove();
  return /** @type {ProofData | SheetData} */ (part);
}

document.documentElement.lang = "en";
new Page(Array.from(document.querySelectorAll("script[type='application/json']"), readPart));
