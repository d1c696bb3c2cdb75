// Draws blocks. Text enters the page only as text nodes.
"use strict";

/** @typedef {string[]} Formula Runs, each a letter for its font and then its text. */
/** @typedef {{conclusion: Formula[], label?: Formula, premises?: Tree[][], line?: number,
 *    refers?: boolean, failed?: boolean, folded?: number}} Tree */
/** @typedef {{x: number, y: number, node: HTMLElement}} Placed From the bottom left. */
/** @typedef {{width: number, height: number, from: number, to: number, parts: Placed[]}} Laid */

const GAP = 24, BAR = 7, LABEL_GAP = 6;

/** @type {(className: string, ...children: (Node | string)[]) => HTMLElement} */
function box(className, ...children) {
  const node = document.createElement("div");
  node.className = className;
  node.append(...children);
  return node;
}

/** @type {(runs: Formula) => HTMLElement} */
function formula(runs) {
  const line = box("");
  for (const run of runs) {
    const span = line.appendChild(document.createElement("span"));
    span.className = run[0];
    span.textContent = run.slice(1);
  }
  return line;
}

/**
 * Adds a tree's text to a canvas, and returns what lays it out. Measuring waits until all text is
 * there, so the browser lays the page out once.
 * @type {(tree: Tree, canvas: HTMLElement, folded: Set<number>, level: number) => () => Laid}
 */
function prepare(tree, canvas, folded, level) {
  const node = canvas.appendChild(box("judgment", ...tree.conclusion.map(formula)));
  const line = tree.line ?? -1;
  node.classList.toggle("failed", Boolean(tree.failed));
  node.classList.toggle("refers", Boolean(tree.refers));
  if (tree.folded !== undefined) {
    node.classList.add("dots");
    node.dataset.fold = String(tree.folded);
  }
  if (line >= 0) {
    Object.assign(node, { role: "treeitem", ariaLevel: String(level) });
    node.dataset.line = String(line);
    if (!tree.refers) node.id = `step-${line}`;
  }
  const label = tree.label && canvas.appendChild(box("label", formula(tree.label)));
  const bar = label && canvas.appendChild(box("bar"));
  if (label && tree.premises && line >= 0) {
    label.dataset.fold = String(line);
    label.title = "Fold or unfold";
    node.ariaExpanded = String(!folded.has(line));
  }
  /** @type {Tree[][]} */
  const shown = folded.has(line) && label ? [[{ conclusion: [["r⋮"]], folded: line }]] : tree.premises ?? [];
  const rows = shown.map((row) => row.map((premise) => prepare(premise, canvas, folded, level + 1)));
  return () => {
    const { offsetWidth: width, offsetHeight: height } = node;
    if (!label || !bar) return { width, height, from: 0, to: width, parts: [{ x: 0, y: 0, node }] };
    const above = stack(rows.map((row) => row.map((layOut) => layOut())), height + BAR);
    const length = Math.max(width, above.length);
    const left = Math.min(above.left, -length / 2);
    const right = Math.max(above.right, length / 2 + LABEL_GAP + label.offsetWidth);
    bar.dataset.length = String(length);
    const parts = above.parts.concat(
      { x: -width / 2, y: 0, node },
      { x: -length / 2, y: height + BAR / 2, node: bar },
      { x: length / 2 + LABEL_GAP, y: height + (BAR - label.offsetHeight) / 2 + 2, node: label },
    );
    parts.forEach((part) => (part.x -= left));
    return { width: right - left, height: above.top, from: -width / 2 - left, to: width / 2 - left, parts };
  };
}

/**
 * Sets rows of premises above a bar, with their conclusions centred on 0.
 * @type {(rows: Laid[][], top: number) => {parts: Placed[], top: number, length: number, left: number, right: number}}
 */
function stack(rows, top) {
  const above = { parts: /** @type {Placed[]} */ ([]), top, length: 0, left: 0, right: 0 };
  for (const row of rows.reverse()) {
    const last = row[row.length - 1];
    const width = row.reduce((sum, premise) => sum + premise.width + GAP, -GAP);
    const [from, to] = rows.length > 1 ? [0, width] : [row[0].from, width - last.width + last.to];
    let x = -(from + to) / 2;
    above.length = Math.max(above.length, to - from);
    above.left = Math.min(above.left, x);
    above.right = Math.max(above.right, x + width);
    for (const premise of row) {
      above.parts.push(...premise.parts.map((it) => ({ ...it, x: it.x + x, y: it.y + above.top })));
      x += premise.width + GAP;
    }
    above.top += Math.max(...row.map((premise) => premise.height)) + (rows.length > 1 ? BAR : 0);
  }
  return above;
}

/**
 * Draws a tree on a canvas that is on the page.
 * @type {(tree: Tree, canvas: HTMLElement, folded?: Set<number>) => void}
 */
function drawTree(tree, canvas, folded = new Set()) {
  canvas.replaceChildren();
  const { width, height, parts } = prepare(tree, canvas, folded, 1)();
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  for (const { x, y, node } of parts) {
    Object.assign(node.style, { left: `${Math.round(x)}px`, bottom: `${Math.round(y)}px` });
    if (node.dataset.length) node.style.width = `${node.dataset.length}px`;
  }
}

/** @typedef {{kind: "title" | "heading", rows: Formula[]} | {kind: "rules", trees: Tree[]}
 *    | {kind: "lines", margin: number, rows: [Formula, Formula][]} | {kind: "room", height: number}
 *    | {kind: "flow", margin: number, spread: number, left: Formula, right: Formula, items: Formula[]}} Block */

/**
 * Draws any block but a proof's piece, at the end of a parent that is on the page.
 * @type {(block: Block, parent: HTMLElement) => void}
 */
function drawBlock(block, parent) {
  const node = parent.appendChild(box(block.kind));
  if (block.kind === "rules") {
    block.trees.forEach((tree) => drawTree(tree, node.appendChild(box("tree"))));
  } else if (block.kind === "lines") {
    node.style.gridTemplateColumns = `${block.margin / 100}em auto`;
    node.append(...block.rows.flat().map(formula));
  } else if (block.kind === "room") {
    node.style.height = `${block.height / 100}em`;
  } else if (block.kind === "flow") {
    const [margin, items] = [box("", formula(block.left), formula(block.right)), box("")];
    block.items.forEach((item) => items.append(formula(item)));
    margin.style.width = `${block.margin / 100}em`;
    items.style.columnGap = `${block.spread / 100}em`;
    node.append(margin, items);
  } else {
    node.append(...block.rows.map(formula));
  }
}
