import { Facet, type EditorState } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

import { Refusal, type Engine } from "../engine/engine.ts";
import type { Answer, Cursor, Location, OpenFile, Requests } from "../engine/protocol.ts";
import { positionAt } from "./positions.ts";

/** What an editor needs of the page. */
export interface Services {
  engine: Engine;
  /** Its text as it is now, with the rules that it is read by. */
  file: () => OpenFile;
  goTo: (location: Location) => void;
}

export const services = Facet.define<Services, Services>({ combine: ([only]) => only! });

export function cursorAt(state: EditorState, offset = state.selection.main.head): Cursor {
  return { open: state.facet(services).file(), position: positionAt(state.doc, offset) };
}

type Question = "hover" | "completions" | "definition" | "references" | "rename";

/** A check that takes longer must not hold up the next key's. */
const PATIENCE_MS = 5000;

/** There is no answer if the text has changed since, or the engine has none. */
export async function ask<K extends Question>(
  view: EditorView,
  kind: K,
  parameters: Requests[K]["parameters"],
  onRefusal?: (reason: string) => void,
): Promise<Answer<K> | undefined> {
  const { state } = view;
  try {
    const answer = await state.facet(services).engine.ask(kind, parameters, AbortSignal.timeout(PATIENCE_MS));
    return view.state.doc === state.doc ? answer : undefined;
  } catch (error) {
    if (error instanceof Refusal) onRefusal?.(error.messages[0]?.text ?? "");
    return undefined;
  }
}
