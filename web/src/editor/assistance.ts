// Completion, definitions, uses and renaming. The engine gives every answer.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap, showDialog } from "@codemirror/view";

import type { Cursor } from "../engine/protocol.ts";
import { toast } from "../page/notices.ts";
import { offsetsOf } from "./positions.ts";
import { ask, cursorAt, services } from "./services.ts";

async function complete({ view, state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
  const all = (view && (await ask(view, "completions", cursorAt(state, pos)))) ?? [];
  const placed = all.map((completion) => ({ ...completion, ...offsetsOf(state.doc, completion.range) }));
  // Enter takes the first choice, so unasked, a name that is typed in full must not be offered a longer one.
  const isFinished = placed.some(({ from, to, text }) => state.sliceDoc(from, to) === text);
  const offered = placed.filter(({ from, to, kind }) => explicit || (from < to && kind !== "name" && !isFinished));
  const options = offered.map(({ from, to, text, spelling, detail }) => ({
    label: text,
    detail: spelling === text ? detail : spelling,
    apply: (view: EditorView) => {
      const selection = { anchor: from + text.length };
      view.dispatch({ changes: { from, to, insert: text }, selection, userEvent: "input.complete" });
    },
  }));
  return offered[0] ? { from: offered[0].from, options, filter: false } : null;
}

async function goToDefinition(view: EditorView, cursor: Cursor): Promise<void> {
  const location = await ask(view, "definition", cursor);
  if (location) view.state.facet(services).goTo(location);
  else toast("Nothing here has a definition.");
}

async function goToNextUse(view: EditorView, cursor: Cursor): Promise<void> {
  const found = (await ask(view, "references", cursor)) ?? [];
  const uses = found.filter(({ file }) => file === cursor.open.file.name);
  const isLater = ({ range }: (typeof uses)[number]) =>
    offsetsOf(view.state.doc, range).from > view.state.selection.main.head;
  const index = Math.max(uses.findIndex(isLater), 0);
  const next = uses[index];
  if (next) view.state.facet(services).goTo(next);
  toast(next ? `Place ${index + 1} of ${uses.length}` : "There is no name here.");
}

async function rename(view: EditorView): Promise<void> {
  const input = { name: "name", "aria-label": "New name" };
  const form = await showDialog(view, { label: "Rename to", input, submitLabel: "Rename", focus: true }).result;
  const name = form?.querySelector("input")?.value.trim();
  const edits = name && (await ask(view, "rename", { cursor: cursorAt(view.state), name }, toast));
  if (!edits) return;
  const changes = edits.map(({ location, text }) => ({ ...offsetsOf(view.state.doc, location.range), insert: text }));
  view.dispatch({ changes, userEvent: "input.rename" });
}

function command(run: (view: EditorView, cursor: Cursor) => Promise<void> | void): (view: EditorView) => boolean {
  return (view) => {
    void run(view, cursorAt(view.state));
    return true;
  };
}

export const assistance: Extension = [
  autocompletion({ override: [complete], icons: false }),
  keymap.of([
    { key: "F2", run: command(rename) },
    { key: "F12", run: command(goToDefinition), shift: command(goToNextUse) },
  ]),
  EditorView.domEventHandlers({
    mousedown(event, view) {
      const offset = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
      if (offset !== null) void goToDefinition(view, cursorAt(view.state, offset));
      return offset !== null;
    },
  }),
];
