// The judgment of the phrase under the pointer, or with F1, at the cursor.

import { StateEffect, StateField, type Extension } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, showTooltip, type Tooltip } from "@codemirror/view";

import { element } from "../page/dom.ts";
import { offsetsOf } from "./positions.ts";
import { ask, cursorAt } from "./services.ts";

async function tooltipAt(view: EditorView, offset: number): Promise<Tooltip | null> {
  const found = await ask(view, "hover", cursorAt(view.state, offset));
  if (!found) return null;
  const parts = [found.summary, found.detail].flatMap((text) => (text ? element("pre", {}, text) : []));
  const { from, to } = offsetsOf(view.state.doc, found.range);
  return { pos: from, end: to, create: () => ({ dom: element("div", { className: "hover" }, ...parts) }) };
}

const setTooltip = StateEffect.define<Tooltip | null>();

/** CodeMirror's `activateHover` would drop the answer if new colours or errors arrive first. */
const atCursor = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, { effects, docChanged, selection }) {
    const effect = effects.find((effect) => effect.is(setTooltip));
    if (effect) return effect.value;
    return docChanged || selection ? null : tooltip;
  },
  provide: (field) => showTooltip.from(field),
});

function open(view: EditorView): boolean {
  void tooltipAt(view, view.state.selection.main.head).then((found) =>
    view.dispatch({ effects: setTooltip.of(found) }),
  );
  return true;
}

function close(view: EditorView): boolean {
  const isOpen = view.state.field(atCursor) !== null;
  if (isOpen) view.dispatch({ effects: setTooltip.of(null) });
  return isOpen;
}

export const hover: Extension = [
  hoverTooltip(tooltipAt, { hideOnChange: true }),
  atCursor,
  EditorView.focusChangeEffect.of((_, isFocused) => (isFocused ? null : setTooltip.of(null))),
  keymap.of([
    { key: "F1", run: open },
    { key: "Escape", run: close },
  ]),
];
