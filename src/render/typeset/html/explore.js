// Ties the proof to the source, the pointer and the keys. A piece is drawn when it is first needed.

/** @typedef {[number, number]} Span */
/** @typedef {{end: number, span?: Span, rule?: number, contexts?: number[], fails?: boolean}} Step */
/** @typedef {{name?: Formula, parent: number | null, change: string, bindings: [Formula, Formula][]}} Context */
/** @typedef {{name: string, verdict: string, source: string | null, steps: Step[], contexts: Context[],
 *    rules: Record<string, Tree>, ruleNames: string[],
 *    messages: {text: string, span: Span | null, warning: boolean}[]}} About */
/** @typedef {{kind: "piece", caption: Formula, tree: Tree}} PieceBlock */
/** @typedef {{root: number, block: PieceBlock, after: Block[], node: HTMLElement, drawn: boolean}} Piece */

/** @type {(id: string) => HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const [proof, source, listing] = ["proof", "source", "listing"].map(element);

/** @type {[About, ...(Block | PieceBlock)[]][]} */
const parts = Array.from(document.querySelectorAll("script[type]"), (it) => JSON.parse(it.textContent ?? ""));

/** The part that is shown. Steps are numbered as lines, each before its premises. */
const view = {
  about: parts[0][0],
  pieces: /** @type {Piece[]} */ ([]),
  /** For each step, the step below it (or -1) and its piece. */
  parents: /** @type {number[]} */ ([]),
  pieceOf: /** @type {Piece[]} */ ([]),
  folded: /** @type {Set<number>} */ (new Set()),
  selected: 0,
};

/** @type {WeakMap<Element, Piece>} */
const pieceAt = new WeakMap();
const nearby = new IntersectionObserver(
  (entries) => entries.forEach((it) => it.isIntersecting && drawPiece(pieceAt.get(it.target))),
  { root: proof, rootMargin: "100% 0px" },
);

/** @type {(index: number) => void} */
function showPart(index) {
  const [about, ...blocks] = parts[index];
  Object.assign(view, { about, pieces: [], parents: [-1], pieceOf: [], folded: new Set(), selected: 0 });
  document.title = element("name").textContent = about.name;
  Object.assign(element("verdict"), { textContent: about.verdict, className: about.verdict });
  element("failure").hidden = !about.steps.some((step) => step.fails);
  element("keys").hidden = element("details").hidden = about.steps.length === 0;
  /** @type {HTMLElement} */ (listing.parentElement).hidden = about.source === null;
  proof.role = about.steps.length > 0 ? "tree" : "document";
  showSource(about);
  nearby.disconnect();
  proof.replaceChildren();
  for (const block of blocks) {
    if (block.kind === "piece") addPiece(block);
    else if (view.pieces.length > 0) view.pieces[view.pieces.length - 1].after.push(block);
    else drawBlock(block, proof);
  }
  about.steps.forEach((_, line) => {
    for (const premise of premises(line)) {
      view.parents[premise] = line;
      view.pieceOf[premise] ??= view.pieceOf[line];
    }
  });
  if (about.steps.length > 0) select(0);
  proof.scrollTop = 0;
}

/** @type {(about: About) => void} */
function showSource(about) {
  source.replaceChildren(about.source?.trimEnd() || " ");
  const lines = (source.textContent ?? "").split("\n");
  element("numbers").textContent = lines.map((_, index) => index + 1).join("\n");
  element("messages").replaceChildren();
  for (const { text, span, warning } of about.messages) {
    const button = element("messages").appendChild(document.createElement("button"));
    Object.assign(button, { textContent: text, className: warning ? "warning" : "" });
    button.onclick = () => span && (about.steps.length > 0 ? selectAround(span) : reveal(span));
  }
  highlight("phrase", []);
  highlight("fault", about.messages.flatMap((it) => (it.span && !it.warning ? [it.span] : [])));
}

/** @type {(block: PieceBlock) => void} */
function addPiece(block) {
  const node = proof.appendChild(box("piece"));
  /** @type {Piece} */
  const piece = { root: block.tree.line ?? 0, block, after: [], node, drawn: false };
  node.style.height = "12em";
  view.pieces.push(piece);
  view.pieceOf[piece.root] = piece;
  pieceAt.set(node, piece);
  nearby.observe(node);
}

/** @type {(piece: Piece | undefined) => void} */
function drawPiece(piece) {
  if (!piece || piece.drawn || piece.node.hidden) return;
  const canvas = box("tree");
  piece.drawn = true;
  piece.node.style.height = "";
  piece.node.replaceChildren(formula(piece.block.caption), canvas);
  drawTree(piece.block.tree, canvas, view.folded);
  piece.after.forEach((block) => drawBlock(block, piece.node));
}

/** @type {(line: number) => number[]} */
function premises(line) {
  const { steps } = view.about, found = [];
  for (let next = line + 1; next < steps[line].end; next = steps[next].end) found.push(next);
  return found;
}

/** The step itself if it passes, or else the nearest below it that does.
 * @type {(line: number, passes: (step: Step) => unknown) => Step | undefined} */
function nearest(line, passes) {
  while (line >= 0 && !passes(view.about.steps[line])) line = view.parents[line];
  return view.about.steps[line];
}

/** @type {(span: Span) => Range} */
function range(span) {
  const text = /** @type {Text} */ (source.firstChild), result = new Range();
  result.setStart(text, Math.min(span[0], text.length));
  result.setEnd(text, Math.min(span[1], text.length));
  return result;
}

/** @type {(name: string, spans: Span[]) => void} */
function highlight(name, spans) {
  if (!CSS.highlights) return;
  CSS.highlights.set(name, spans.reduce((all, span) => all.add(range(span)), new Highlight()));
}

/** Scrolls the source to the start of a span. @type {(span: Span) => void} */
function reveal([start]) {
  const [place, pane] = [range([start, start + 1]), listing].map((it) => it.getBoundingClientRect());
  if (place.top < pane.top || place.bottom > pane.bottom) listing.scrollTop += place.top - pane.top - pane.height / 3;
  if (place.left < pane.left || place.right > pane.right) listing.scrollLeft += place.left - pane.left - pane.width / 3;
}

/** The visible bindings of a context, by making its changes again from the first.
 * @type {(index: number) => [Formula, Formula][]} */
function bindings(index) {
  const history = [];
  for (let at = /** @type {number | null} */ (index); at !== null; at = view.about.contexts[at].parent) {
    history.push(view.about.contexts[at]);
  }
  /** @type {Map<string, [Formula, Formula][]>} */
  const declared = new Map();
  /** @type {string[][]} */
  const scopes = [[]];
  for (const { change, bindings } of history.reverse()) {
    if (change === "open") scopes.push([]);
    if (change === "close") scopes.pop()?.forEach((key) => declared.get(key)?.pop());
    for (const binding of bindings) {
      const key = binding[0].join(), hidden = declared.get(key) ?? [];
      if (change === "update") hidden.pop();
      else scopes.at(-1)?.push(key);
      hidden.push(binding);
      declared.set(key, hidden);
    }
  }
  return [...declared.values()].flatMap((all) => all.slice(-1));
}

/** Marks a step's phrase, and shows its rule and its contexts. @type {(line: number) => void} */
function describe(line) {
  const { about } = view, span = nearest(line, (it) => it.span)?.span;
  proof.querySelectorAll(".pointed").forEach((it) => it.classList.remove("pointed"));
  proof.querySelectorAll(`[data-line="${line}"]`).forEach((it) => it.classList.add("pointed"));
  highlight("phrase", span ? [span] : []);
  if (span) reveal(span);

  const concluded = nearest(line, (it) => it.rule !== undefined);
  const name = about.ruleNames[concluded?.rule ?? -1], isKnown = Object.hasOwn(about.rules, name);
  const heading = concluded === about.steps[line] ? "By the rule" : "A premise of the rule";
  element("rule-heading").textContent = isKnown ? heading : concluded ? "A hole to fill" : "No rule applies";
  element("rule").replaceChildren();
  if (isKnown) drawTree(about.rules[name], element("rule").appendChild(box("tree")));

  element("contexts").replaceChildren();
  for (const index of nearest(line, (it) => it.contexts)?.contexts ?? []) {
    const name = view.about.contexts[index].name ?? [];
    const list = element("contexts").appendChild(document.createElement("section"));
    list.appendChild(document.createElement("h2")).append(formula(name));
    bindings(index).forEach(([key, value]) => list.append(formula([...key, "r ↦ ", ...value])));
  }
}

/** Redraws a step's piece after it was folded or unfolded. A fold hides the pieces above it too.
 * @type {(lines: number[]) => void} */
function refold(lines) {
  const { steps } = view.about, folds = [...view.folded];
  for (const piece of view.pieces) {
    piece.node.hidden = folds.some((line) => line < piece.root && piece.root < steps[line].end);
  }
  lines.forEach((line) => (view.pieceOf[line].drawn = false));
  lines.forEach((line) => drawPiece(view.pieceOf[line]));
}

/** @type {(line: number) => void} */
function toggle(line) {
  if (premises(line).length === 0) return;
  if (!view.folded.delete(line)) view.folded.add(line);
  refold([line]);
  select(line);
}

/** Goes to a step, and unfolds what hides it. @type {(line: number | undefined) => void} */
function select(line) {
  if (line === undefined || !view.about.steps[line]) return;
  const hiding = [...view.folded].filter((it) => it < line && line < view.about.steps[it].end);
  hiding.forEach((it) => view.folded.delete(it));
  if (hiding.length > 0) refold(hiding);
  view.selected = line;
  // Its neighbours are drawn now, or they would push it out of sight a moment later.
  const index = view.pieces.indexOf(view.pieceOf[line]);
  view.pieces.slice(Math.max(0, index - 4), index + 2).forEach(drawPiece);
  proof.querySelector(".selected")?.classList.remove("selected");
  const node = element(`step-${line}`);
  const [place, pane] = [node, proof].map((it) => it.getBoundingClientRect());
  const isInSight = place.top >= pane.top && place.bottom <= pane.bottom;
  node.classList.add("selected");
  node.scrollIntoView({ block: isInSight ? "nearest" : "center", inline: "nearest" });
  proof.setAttribute("aria-activedescendant", node.id);
  describe(line);
}

/** Goes to the smallest phrase around a span. @type {(span: Span) => void} */
function selectAround([start, end]) {
  let best = 0, least = Infinity;
  view.about.steps.forEach(({ span }, line) => {
    if (span && span[0] <= start && end <= span[1] && span[1] - span[0] < least) [best, least] = [line, span[1] - span[0]];
  });
  select(best);
}

/** Goes to the first phrase on the next or the last line that starts one. @type {(direction: number) => void} */
function selectLine(direction) {
  const text = source.textContent ?? "", at = nearest(view.selected, (it) => it.span)?.span?.[0] ?? 0;
  /** @type {(offset: number) => number} */
  const lineStart = (offset) => text.lastIndexOf("\n", offset) + 1;
  const starts = view.about.steps.map(({ span }) => span?.[0] ?? NaN);
  const before = starts.reduce((last, it) => (it < lineStart(at) && it > last ? it : last), 0);
  const from = direction > 0 ? text.indexOf("\n", at) + 1 || Infinity : lineStart(before);
  const first = starts.reduce((first, it) => (it >= from && it < first ? it : first), Infinity);
  select(starts.indexOf(first));
}

/** @type {(direction: number) => void} */
function selectFailure(direction) {
  const failures = view.about.steps.flatMap((step, line) => (step.fails ? [line] : []));
  if (direction < 0) failures.reverse();
  select(failures.find((line) => (line - view.selected) * direction > 0) ?? failures[0]);
  proof.focus();
}

/** @type {(direction: number) => void} */
function selectSibling(direction) {
  const row = view.selected > 0 ? premises(view.parents[view.selected]) : [];
  select(row[row.indexOf(view.selected) + direction]);
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @typedef {Record<string, () => void>} Keys */
/** @type {(target: HTMLElement, keys: Keys) => void} */
function bind(target, keys) {
  target.addEventListener("keydown", (event) => {
    const isForOthers = event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement;
    if (isForOthers || !keys[event.key] || (view.about.steps.length === 0 && event.key !== "t")) return;
    event.preventDefault();
    keys[event.key]();
  });
}

/** @type {(event: Event, name: string) => number | undefined} */
function lineUnder(event, name) {
  const value = /** @type {Element} */ (event.target).closest(`[data-${name}]`)?.getAttribute(`data-${name}`);
  return value ? Number(value) : undefined;
}

bind(document.body, {
  f: () => selectFailure(1),
  F: () => selectFailure(-1),
  j: () => select(view.folded.has(view.selected) ? view.about.steps[view.selected].end : view.selected + 1),
  k: () => select(Math.min(view.selected - 1, ...[...view.folded].filter((it) => view.about.steps[it].end === view.selected))),
  t: switchTheme,
});
bind(proof, {
  ArrowUp: () => select(premises(view.selected)[0]),
  ArrowDown: () => select(view.parents[view.selected]),
  ArrowLeft: () => selectSibling(-1),
  ArrowRight: () => selectSibling(1),
  Home: () => select(0),
  Enter: () => toggle(view.selected),
  " ": () => toggle(view.selected),
});
bind(listing, { ArrowUp: () => selectLine(-1), ArrowDown: () => selectLine(1), Enter: () => proof.focus() });

// Not `mouseover`, which a scroll by the keys would fire under a pointer that is at rest.
proof.addEventListener("mousemove", (event) => {
  const line = lineUnder(event, "line") ?? view.selected;
  if (view.about.steps[line] && !proof.querySelector(`.pointed[data-line="${line}"]`)) describe(line);
});
proof.addEventListener("click", (event) => {
  const fold = lineUnder(event, "fold");
  if (fold === undefined) select(lineUnder(event, "line"));
  else toggle(fold);
});
source.addEventListener("click", ({ clientX: x, clientY: y }) => {
  const caret = document.caretPositionFromPoint?.(x, y)?.offset ?? document.caretRangeFromPoint(x, y)?.startOffset ?? 0;
  // The caret is at the nearer side of the character that was hit.
  const offset = caret > 0 && range([caret, caret]).getBoundingClientRect().left > x ? caret - 1 : caret;
  selectAround([offset, offset + 1]);
  proof.focus();
});
element("failure").onclick = () => selectFailure(1);
element("theme").onclick = switchTheme;

const chooser = /** @type {HTMLSelectElement} */ (element("parts"));
parts.forEach(([about]) => chooser.add(new Option(`${about.name} (${about.verdict})`)));
chooser.hidden = parts.length === 1;
element("name").hidden = !chooser.hidden;
chooser.onchange = () => showPart(chooser.selectedIndex);
showPart(0);
proof.focus();
