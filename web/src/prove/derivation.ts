// Draws the partial derivation, as a tree or as an outline, and lets a judgment be chosen in it.

import type { Formula, Tree } from "../../../src/render/typeset/html/viewer/data.js";
import { drawFormula } from "../../../src/render/typeset/html/viewer/formula.js";
import { drawTree } from "../../../src/render/typeset/html/viewer/tree.js";
import { element } from "../page/dom.ts";
import { endOf, premisesOf, stepBelow } from "./lines.ts";
import type { Line, PartialProof } from "./types.ts";

/** An outline is indented no further, so that a phone keeps room for the text. */
const DEEPEST_INDENT = 10;

export class Derivation {
  readonly element = element("div", {
    className: "prove-derivation",
    tabIndex: 0,
    role: "group",
    ariaLabel: "Your derivation",
  });
  isOutline = matchMedia("(width < 600px)").matches;
  #proof: PartialProof | undefined;
  #selected = 0;
  #width = 0;

  constructor(onSelect: (line: number) => void) {
    this.element.onclick = ({ target }) => {
      const line = (target as Element).closest<HTMLElement>("[data-line]")?.dataset.line;
      if (line !== undefined) onSelect(Number(line));
    };
    this.element.onkeydown = (event) => {
      const next = this.#neighbour(event.key);
      if (next === undefined) return;
      event.preventDefault();
      if (next >= 0) onSelect(next);
    };
    new ResizeObserver(() => {
      if (this.#proof && this.element.offsetWidth !== this.#width) this.show(this.#proof, this.#selected);
    }).observe(this.element, { box: "border-box" });
  }

  show(proof: PartialProof, selected: number): void {
    [this.#proof, this.#selected, this.#width] = [proof, selected, this.element.offsetWidth];
    const figure = element("div", { className: this.isOutline ? "prove-figure" : "prove-figure prove-tree" });
    const { scrollTop } = this.element;
    this.element.replaceChildren(figure, ...where(proof.definitions));
    if (this.isOutline) figure.append(...proof.lines.map((line, index) => this.#row(line, index)));
    else {
      const whole = drawTree(this.#tree(proof.lines, 0, false), figure);
      if (whole.scrollWidth > whole.clientWidth) {
        whole.remove();
        drawTree(this.#tree(proof.lines, 0, true), figure);
      }
    }
    this.element.scrollTop = scrollTop;
    this.#reveal();
  }

  /** Scrolls to the selection. `scrollIntoView` would move the page too, away from the editor. */
  #reveal(): void {
    const box = this.element.querySelector(".prove-selected")?.getBoundingClientRect();
    if (!box) return;
    const frame = this.element.getBoundingClientRect();
    this.element.querySelector(".tw-trees")?.scrollBy((box.left + box.right - frame.left - frame.right) / 2, 0);
    const margin = Math.min(48, frame.height / 4);
    this.element.scrollBy(0, Math.min(box.top - frame.top - margin, Math.max(0, box.bottom - frame.bottom + margin)));
  }

  #classes({ status, at }: Line, index: number): string {
    return `prove-${status} ${at ? "prove-step" : "prove-condition"} ${index === this.#selected ? "prove-selected" : ""}`;
  }

  /** If `folds`, a finished premise shows only its last step, until it is selected. */
  #tree(lines: Line[], index: number, folds: boolean): Tree {
    const line = lines[index];
    if (!line) return { conclusion: [] };
    const tree: Tree = { conclusion: [marked(line)], className: this.#classes(line, index) };
    if (line.at) tree.line = index;
    if (line.rule === null) return tree;
    const end = endOf(lines, index);
    const isSelected = index <= this.#selected && this.#selected < end;
    const isFinished = lines.slice(index, end).every(({ status, fails }) => status === "holds" && !fails);
    const premises =
      folds && isFinished && !isSelected && end > index + 1
        ? [{ conclusion: [["r⋮"]], line: index }]
        : premisesOf(lines, index).map((premise) => this.#tree(lines, premise, folds));
    return { ...tree, label: [`n${line.rule}`], premises: [premises] };
  }

  #row(line: Line, index: number): HTMLElement {
    const judgment = element(
      "div",
      { className: `tw-judgment ${this.#classes(line, index)}` },
      drawFormula(marked(line)),
    );
    const row = element("div", { className: "prove-row" }, judgment);
    if (line.rule !== null) row.append(element("div", { className: "tw-label" }, drawFormula([`n${line.rule}`])));
    if (line.at) judgment.dataset.line = String(index);
    row.style.setProperty("--depth", String(Math.min(line.depth, DEEPEST_INDENT)));
    return row;
  }

  /** The judgment that an arrow key leads to, or -1. Premises stand above in a tree, and to the right in an outline. */
  #neighbour(key: string): number | undefined {
    const [lines, from] = [this.#proof?.lines ?? [], this.#selected];
    const keys = this.isOutline ? ["Right", "Left", "Up", "Down"] : ["Up", "Down", "Left", "Right"];
    const isPeer = ({ at, depth }: Line) => at !== null && (this.isOutline || depth <= (lines[from]?.depth ?? 0));
    const ways = [
      premisesOf(lines, from).find((premise) => lines[premise]?.at) ?? -1,
      stepBelow(lines, from),
      lines.findLastIndex((line, index) => index < from && isPeer(line)),
      lines.findIndex((line, index) => index > from && isPeer(line)),
    ];
    return ways[keys.findIndex((name) => key === `Arrow${name}`)];
  }
}

function marked({ text, status, fails, needs }: Line): Formula {
  const mark = fails || status === "false" ? ["f  ✗"] : [];
  return [...text, ...mark, ...(needs ? ["f needs ", ...needs] : [])];
}

function where(definitions: Formula[]): HTMLElement[] {
  const list = element("div", {}, ...definitions.map(drawFormula));
  return definitions.length > 0
    ? [element("div", { className: "tw-where tw-math" }, element("span", {}, "where"), list)]
    : [];
}
