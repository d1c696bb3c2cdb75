// The rules to choose from, each with its figure, and a field that finds one by its name.

import { drawFormula } from "../../../src/render/typeset/html/viewer/formula.js";
import { element } from "../page/dom.ts";
import type { Figure } from "./types.ts";

export class Palette {
  readonly field = element("input", {
    type: "search",
    className: "prove-search",
    placeholder: "Type a rule, then Enter",
    ariaLabel: "Rule",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  });
  readonly element = element("div", {
    className: "prove-rules",
    role: "group",
    ariaLabel: "Rules to choose from",
    tabIndex: -1,
  });
  readonly #onChoose: (rule: string) => void;
  #figures: Figure[] = [];

  /** `onType` gets what was typed, since the judgment may be another by the time that it is applied. */
  constructor(onChoose: (rule: string) => void, onType: (text: string) => void) {
    this.#onChoose = onChoose;
    this.field.oninput = () => this.#draw();
    this.field.onkeydown = ({ key, isComposing }) => {
      if (key !== "Enter" || isComposing || !this.field.value.trim()) return;
      onType(this.field.value.trim());
      this.field.value = "";
      this.#draw();
    };
  }

  show(figures: Figure[]): void {
    if (JSON.stringify(figures) === JSON.stringify(this.#figures)) return;
    this.#figures = figures;
    this.#draw();
  }

  /** The rules whose names have a text in them, the shortest name first. */
  matching(text: string): Figure[] {
    const found = this.#figures.filter(({ name }) => plain(name).includes(plain(text)));
    return plain(text) ? found.sort((one, other) => one.name.length - other.name.length) : found;
  }

  #draw(): void {
    if (this.element.contains(document.activeElement)) this.element.focus({ preventScroll: true });
    const buttons = this.matching(this.field.value).map((figure) => this.#button(figure));
    if (this.field.value.trim()) buttons[0]?.classList.add("prove-first");
    this.element.replaceChildren(...buttons);
    this.element.scrollTop = 0;
  }

  #button({ name, proviso, premises, conclusion }: Figure): HTMLElement {
    const above = element("div", { className: "prove-premises" }, ...premises.map(drawFormula));
    return element(
      "button",
      { type: "button", className: "prove-rule", ariaLabel: name, onclick: () => this.#onChoose(name) },
      element("div", { className: "prove-name" }, name, element("small", {}, proviso)),
      element("div", { className: "prove-inference" }, above, drawFormula(conclusion)),
    );
  }
}

/** `assign` finds T-Assign, and `e1` finds ∧E₁. */
function plain(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]/g, "");
}
