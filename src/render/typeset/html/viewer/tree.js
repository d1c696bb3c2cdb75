// Draws trees of inferences. Lengths are in ems, so a style can shrink a tree that is too wide.

/** @import { Tree } from "./data.js" */
import { create, emOf } from "./dom.js";
import { drawFormula } from "./formula.js";

/** @typedef {{judgment: HTMLElement, label?: HTMLElement, rows: Drawn[][]}} Drawn */
/** @typedef {{x: number, y: number, node: HTMLElement, length?: number}} Placed From the bottom left. */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Size & {from: number, to: number, parts: Placed[]}} Laid With its conclusion's ends. */
/** @typedef {(node: HTMLElement) => Size} Measure */

const PREMISE_GAP = 1.5;
const BAR_HEIGHT = 0.4;
const LABEL_GAP = 0.35;

/**
 * Draws a tree at the end of a parent that is on the page.
 * @param {Tree} tree
 * @param {HTMLElement} parent
 * @param {number} [room] The ems at which text is wrapped, if not the parent's width.
 */
export function drawTree(tree, parent, room) {
  return drawTrees([tree], parent, room);
}

/**
 * The same for several trees, as many to a line as fit.
 * @param {Tree[]} trees
 * @param {HTMLElement} parent
 * @param {number} [room]
 */
export function drawTrees(trees, parent, room) {
  const frame = parent.appendChild(create("div", "tw-trees"));
  const drawings = trees.map((tree) => {
    const canvas = frame.appendChild(create("div", "tw-tree"));
    return { canvas, drawn: addText(tree, canvas) };
  });

  // Each pass only reads or only writes, so the browser lays the text out twice in all.
  const em = emOf(frame);
  const width = room ?? frame.clientWidth / em - 0.5;
  /** @type {Measure} */
  const measure = (node) => {
    const box = node.getBoundingClientRect();
    return { width: box.width / em, height: box.height / em };
  };
  const rooms = drawings.flatMap(({ drawn }) => textRooms(drawn, width, width, measure));
  for (const { node, room } of rooms) node.style.maxWidth = `${room}em`;
  const layouts = drawings.map(({ canvas, drawn }) => ({
    canvas,
    laid: layOut(drawn, width, measure),
  }));
  for (const { canvas, laid } of layouts) place(laid, canvas);
  return frame;
}

/** @type {(tree: Tree, canvas: HTMLElement) => Drawn} */
function addText(tree, canvas) {
  const classes = ["tw-judgment", tree.failed && "tw-failed", tree.className];
  const judgment = create("div", classes.filter(Boolean).join(" "));
  judgment.append(...tree.conclusion.map(drawFormula));
  const label = tree.label && create("div", "tw-label", drawFormula(tree.label));
  for (const node of label ? [judgment, label] : [judgment]) {
    if (tree.line !== undefined) node.dataset.line = String(tree.line);
    canvas.append(node);
  }
  const rows = (tree.premises ?? []).map((row) => row.map((premise) => addText(premise, canvas)));
  return label ? { judgment, label, rows } : { judgment, rows };
}

/**
 * The judgments that are too wide for what their label leaves them, or else the label below.
 * @type {(drawn: Drawn, width: number, left: number, measure: Measure) => {node: HTMLElement, room: number}[]}
 */
function textRooms({ judgment, label, rows }, width, left, measure) {
  const room = label ? Math.max(width - LABEL_GAP - measure(label).width, width / 3) : left;
  const above = rows.flat().flatMap((premise) => textRooms(premise, width, room, measure));
  return measure(judgment).width > room ? [{ node: judgment, room }, ...above] : above;
}

/** @type {(drawn: Drawn, room: number, measure: Measure) => Laid} */
function layOut({ judgment, label, rows }, room, measure) {
  const { width, height } = measure(judgment);
  if (!label) return { width, height, from: 0, to: width, parts: [{ x: 0, y: 0, node: judgment }] };

  const name = measure(label);
  const laidRows = rows.flatMap((row) => {
    const premises = row.map((premise) => layOut(premise, room, measure));
    const isFlat = row.every((premise) => !premise.label);
    return isFlat ? wrapRow(premises, room - LABEL_GAP - name.width) : [premises];
  });
  const above = stackRows(laidRows, height + BAR_HEIGHT);
  const length = Math.max(width, above.length);
  const left = Math.min(above.left, -length / 2);
  const right = Math.max(above.right, length / 2 + LABEL_GAP + name.width);
  const level = height + BAR_HEIGHT / 2;
  const parts = above.parts.concat(
    { x: -width / 2, y: 0, node: judgment },
    { x: -length / 2, y: level, node: create("div", "tw-bar"), length },
    { x: length / 2 + LABEL_GAP, y: level - name.height / 2 + 0.1, node: label },
  );
  for (const part of parts) part.x -= left;
  const top = Math.max(above.top, level + name.height / 2);
  return { width: right - left, height: top, from: -width / 2 - left, to: width / 2 - left, parts };
}

/** @type {(premises: Laid[], room: number) => Laid[][]} */
function wrapRow(premises, room) {
  /** @type {Laid[][]} */
  const rows = [];
  let used = Infinity;
  for (const premise of premises) {
    used += PREMISE_GAP + premise.width;
    if (used > room) {
      rows.push([]);
      used = premise.width;
    }
    rows.at(-1)?.push(premise);
  }
  return rows;
}

/**
 * Sets rows of premises above a bar, with their conclusions centred on 0.
 * @param {Laid[][]} rows
 * @param {number} top
 */
function stackRows(rows, top) {
  const above = { parts: /** @type {Placed[]} */ ([]), top, length: 0, left: 0, right: 0 };
  for (const row of rows.toReversed()) {
    const [first, last] = [row.at(0), row.at(-1)];
    if (!first || !last) continue;
    const width = row.reduce((sum, premise) => sum + premise.width + PREMISE_GAP, -PREMISE_GAP);
    const [from, to] = rows.length > 1 ? [0, width] : [first.from, width - last.width + last.to];
    let x = -(from + to) / 2;
    above.length = Math.max(above.length, to - from);
    above.left = Math.min(above.left, x);
    above.right = Math.max(above.right, x + width);
    for (const premise of row) {
      for (const part of premise.parts) {
        above.parts.push({ ...part, x: part.x + x, y: part.y + above.top });
      }
      x += premise.width + PREMISE_GAP;
    }
    const tallest = row.reduce((most, premise) => Math.max(most, premise.height), 0);
    above.top += tallest + (rows.length > 1 ? BAR_HEIGHT : 0);
  }
  return above;
}

/** @type {(laid: Laid, canvas: HTMLElement) => void} */
function place({ width, height, parts }, canvas) {
  canvas.style.setProperty("--tw-ems", String(width));
  Object.assign(canvas.style, { width: `${width}em`, height: `${height}em` });
  for (const { x, y, node, length } of parts) {
    Object.assign(node.style, { left: `${x}em`, bottom: `${y}em` });
    if (length !== undefined) canvas.appendChild(node).style.width = `${length}em`;
  }
}
