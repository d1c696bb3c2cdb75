// Finds the way among a proof's steps.

/** @import { Span, Step } from "./data.js" */

export class Steps {
  #all;
  #parents;

  /** @param {Step[]} all */
  constructor(all) {
    this.#all = all;
    this.#parents = new Int32Array(all.length).fill(-1);
    for (let line = 0; line < all.length; line++) {
      for (const premise of this.premises(line)) this.#parents[premise] = line;
    }
  }

  get count() {
    return this.#all.length;
  }

  /** @param {number} line */
  at(line) {
    const step = this.#all[line];
    if (!step) throw new RangeError(`the proof has no line ${line}`);
    return step;
  }

  /**
   * The line of the step below, or -1.
   * @param {number} line
   */
  parent(line) {
    return this.#parents[line] ?? -1;
  }

  /** @param {number} line */
  premises(line) {
    const found = [];
    for (let next = line + 1; next < this.at(line).end; next = this.at(next).end) found.push(next);
    return found;
  }

  /** @param {number} line */
  hasPremises(line) {
    return this.at(line).end > line + 1;
  }

  /**
   * The step itself if it passes, or else the nearest below it that does.
   * @param {number} line
   * @param {(step: Step) => unknown} passes
   */
  nearest(line, passes) {
    while (line >= 0 && !passes(this.at(line))) line = this.parent(line);
    return this.#all[line];
  }

  /** @param {number} line */
  span(line) {
    return this.nearest(line, (step) => step.span)?.span;
  }

  /**
   * The line of the smallest phrase around a span.
   * @param {Span} span
   */
  around([from, to]) {
    let [best, least] = [0, Infinity];
    this.#all.forEach(({ span }, line) => {
      if (span && span[0] <= from && to <= span[1] && span[1] - span[0] < least) {
        [best, least] = [line, span[1] - span[0]];
      }
    });
    return best;
  }

  /** The lines that failed, or above which a failure is left out. */
  failures() {
    /** @type {number[]} */
    const lines = [];
    this.#all.forEach((step, line) => {
      if (step.failed || (step.elided && step.hasFailure)) lines.push(line);
    });
    return lines;
  }
}
