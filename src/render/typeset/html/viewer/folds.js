// Which steps have their premises folded away. A step opens by one level at a time.
//
// Invariant: every folded step is in sight, so none is above another.

/** @import { Steps } from "./steps.js" */

export class Folds {
  #steps;
  /** @type {Set<number>} */
  #folded = new Set();
  /** A lecture goes on when its last step is open, so that one can still go back. */
  #isLecture = false;

  /** @param {Steps} steps */
  constructor(steps) {
    this.#steps = steps;
  }

  get isStepping() {
    return this.#isLecture || this.#folded.size > 0;
  }

  /** @param {number} line */
  has(line) {
    return this.#folded.has(line);
  }

  /** @param {number} line */
  fold(line) {
    const { end } = this.#steps.at(line);
    for (const other of this.#folded) if (line < other && other < end) this.#folded.delete(other);
    if (this.#steps.hasPremises(line)) this.#folded.add(line);
  }

  /**
   * Shows a step's premises, each of them folded.
   * @param {number} line
   */
  open(line) {
    this.#folded.delete(line);
    for (const premise of this.#steps.premises(line)) {
      if (this.#steps.hasPremises(premise)) this.#folded.add(premise);
    }
  }

  foldAll() {
    this.#isLecture = true;
    this.fold(0);
  }

  openAll() {
    this.#isLecture = false;
    this.#folded.clear();
  }

  /**
   * Opens the steps that hide a line, and says whether there were any.
   * @param {number} line
   */
  reveal(line) {
    const outermost = this.inSight(line);
    const path = [];
    for (let below = line; below !== outermost;) path.push((below = this.#steps.parent(below)));
    for (const below of path.reverse()) this.open(below);
    return path.length > 0;
  }

  /**
   * The line itself, or the folded step that hides it.
   * @param {number} line
   */
  inSight(line) {
    for (const fold of this.#folded) {
      if (fold < line && line < this.#steps.at(fold).end) return fold;
    }
    return line;
  }

  /**
   * Those of some lines, in order, that no fold hides.
   * @param {number[]} lines
   */
  shown(lines) {
    const pending = [...this.#folded].sort((left, right) => right - left);
    let end = 0;
    return lines.filter((line) => {
      while ((pending.at(-1) ?? Infinity) < line) end = this.#steps.at(pending.pop() ?? 0).end;
      return line >= end;
    });
  }

  /**
   * The step that a lecture opens next: the first folded one from a line on, or else the first of all.
   * @param {number} from
   */
  nextToOpen(from) {
    const folded = [...this.#folded].sort((left, right) => left - right);
    return folded.find((line) => line >= from) ?? folded.at(0);
  }

  /**
   * The step that was opened just before that one.
   * @param {number} from
   */
  lastOpened(from) {
    for (let line = (this.nextToOpen(from) ?? this.#steps.count) - 1; line >= 0; line--) {
      line = this.inSight(line);
      if (this.#steps.hasPremises(line) && !this.has(line)) return line;
    }
    return undefined;
  }
}
