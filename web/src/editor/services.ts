import { Facet, type EditorState } from "@codemirror/state";

import type { Engine } from "../engine/engine.ts";
import type { Cursor, Location, OpenFile } from "../engine/protocol.ts";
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
