// Draws the pieces of a proof as it is cut for one width.

/** @import { Cut, Formula, ProofData, Tree } from "./data.js" */
/** @import { Folds } from "./folds.js" */
/** @import { Steps } from "./steps.js" */
import { create } from "./dom.js";
import { drawFormula } from "./formula.js";
import { drawTree } from "./tree.js";

/** A cut allows for wide fonts, and a tree that is a little too wide after all is shrunk. */
const SLACK = 1.15;

/**
 * The widest of a proof's cuts that fits so many ems, or else the narrowest.
 * @param {ProofData} data
 * @param {number} ems
 */
export function cutFor({ cuts }, ems) {
  return cuts.findLast((cut) => cut.width <= ems * 100 * SLACK) ?? cuts.at(0);
}

export class Pieces {
  #data;
  #steps;
  /** The number of each piece, by its root. */
  #numbers;
  #summaries;
  #breaks;
  /** The definitions under each piece, by its number. */
  #definitions;
  /** Where each line of the source starts, after the first. */
  #lineStarts;

  /**
   * @param {ProofData} data
   * @param {Steps} steps
   * @param {Cut} cut
   */
  constructor(data, steps, cut) {
    this.cut = cut;
    this.#data = data;
    this.#steps = steps;
    this.#numbers = new Map(cut.roots.map((root, number) => [root, number]));
    this.#summaries = new Set(cut.summaries);
    this.#breaks = new Set(cut.breaks);
    this.#definitions = Map.groupBy(data.definitions, (_, index) => cut.homes[index]);
    const newlines = data.source.trimEnd().matchAll(/\n/g);
    this.#lineStarts = Array.from(newlines, (newline) => newline.index + 1);
  }

  /**
   * The root of the piece that proves a line.
   * @param {number} line
   */
  rootOf(line) {
    while (!this.#numbers.has(line)) line = this.#steps.parent(line);
    return line;
  }

  /**
   * Draws a piece with its caption and its definitions, in an element that is on the page.
   * @param {number} root
   * @param {Folds} folds
   * @param {HTMLElement} parent
   * @param {number} room In ems.
   */
  draw(root, folds, parent, room) {
    const figure = parent.appendChild(create("div", "tw-figure"));
    if (root > 0) figure.append(create("div", "tw-caption", drawFormula(this.#caption(root))));
    drawTree(this.#tree(root, folds), figure, room);

    const definitions = this.#definitions.get(this.#numbers.get(root)) ?? [];
    if (definitions.length === 0) return;
    const where = parent.appendChild(create("div", "tw-where", create("span", "", "where")));
    const list = where.appendChild(create("div", ""));
    definitions.forEach((definition, index) => {
      const isLast = index === definitions.length - 1;
      list.append(drawFormula(isLast ? definition : [...definition, "r,"]));
    });
  }

  /** @type {(root: number) => Formula} */
  #name(root) {
    return ["m𝒟", `s${this.#numbers.get(root) ?? 0}`];
  }

  /** @type {(root: number) => Formula} */
  #caption(root) {
    const { span } = this.#steps.at(root);
    if (!span || this.#lineStarts.length === 0) return [...this.#name(root), "r:"];
    const line = this.#lineStarts.findLastIndex((start) => start <= span[0]) + 2;
    return [...this.#name(root), `r (line ${line}):`];
  }

  /** @type {(line: number, folds: Folds) => Tree} */
  #tree(line, folds) {
    const { judgment, rule, elided, failed = false } = this.#steps.at(line);
    const tree = { conclusion: [judgment], line, failed, className: "tw-step" };
    const label = this.#data.rules[rule ?? -1]?.label;
    if (!label) return tree;
    if (elided) return { ...tree, label, premises: [[{ conclusion: [["r⋮"]] }]] };
    if (folds.has(line)) {
      return { ...tree, label, premises: [[{ conclusion: [["r⋮"]], line, className: "tw-fold" }]] };
    }
    /** @type {Tree[][]} */
    const premises = [];
    for (const premise of this.#steps.premises(line)) {
      if (premises.length === 0 || this.#breaks.has(premise)) premises.push([]);
      const isCutOff = this.#numbers.has(premise);
      premises.at(-1)?.push(isCutOff ? this.#reference(premise) : this.#tree(premise, folds));
    }
    return { ...tree, label, premises };
  }

  /** @type {(root: number) => Tree} */
  #reference(root) {
    const { judgment, hasFailure = false } = this.#steps.at(root);
    const name = this.#name(root);
    const conclusion = this.#summaries.has(root) ? [name, judgment] : [name];
    return { conclusion, line: root, failed: hasFailure, className: "tw-reference" };
  }
}
