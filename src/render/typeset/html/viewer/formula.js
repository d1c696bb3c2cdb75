// Draws one line of mathematics.

/** @import { Formula } from "./data.js" */
import { create } from "./dom.js";

/** @param {Formula} runs */
export function drawFormula(runs) {
  const formula = create("div", "tw-formula");
  for (const run of runs) {
    const text = run.slice(1);
    formula.append(run.startsWith("r") ? text : create("span", `tw-${run.charAt(0)}`, text));
  }
  return formula;
}
