// Draws a sheet of rules or of exercises.

/** @import { Formula, Tree } from "../viewer/data.js" */
import { create } from "../viewer/dom.js";
import { drawFormula } from "../viewer/formula.js";
import { drawTrees } from "../viewer/tree.js";

/**
 * Lengths are in hundredths of an em.
 * @typedef {{kind: "title" | "heading", rows: Formula[]}
 *   | {kind: "rules", trees: Tree[]}
 *   | {kind: "lines", margin: number, rows: [Formula, Formula][]}
 *   | {kind: "room", height: number}
 *   | {kind: "flow", margin: number, spread: number, left: Formula, right: Formula, items: Formula[]}
 * } Block
 */
/** @typedef {{name: string, blocks: Block[]}} SheetData */

/**
 * @param {HTMLElement} parent
 * @param {SheetData} data
 */
export function mountSheet(parent, { blocks }) {
  const sheet = parent.appendChild(create("article", "sheet tw-math"));
  let width = 0;
  const draw = () => {
    if (sheet.clientWidth === width || matchMedia("print").matches) return;
    const top = parent.scrollTop;
    width = sheet.clientWidth;
    sheet.replaceChildren();
    for (const block of blocks) drawBlock(block, sheet.appendChild(create("div", block.kind)));
    parent.scrollTop = top;
  };
  draw();
  addEventListener("resize", draw);
  return {
    destroy() {
      removeEventListener("resize", draw);
      sheet.remove();
    },
  };
}

/** @type {(block: Block, node: HTMLElement) => void} */
function drawBlock(block, node) {
  if (block.kind === "rules") {
    drawTrees(block.trees, node);
  } else if (block.kind === "lines") {
    node.style.gridTemplateColumns = `${block.margin / 100}em auto`;
    for (const formula of block.rows.flat()) node.append(drawFormula(formula));
  } else if (block.kind === "room") {
    node.style.height = `${block.height / 100}em`;
  } else if (block.kind === "flow") {
    const margin = create("div", "", drawFormula(block.left), drawFormula(block.right));
    const items = create("div", "", ...block.items.map(drawFormula));
    margin.style.width = `${block.margin / 100}em`;
    items.style.columnGap = `${block.spread / 100}em`;
    node.append(margin, items);
  } else {
    node.append(...block.rows.map(drawFormula));
  }
}
