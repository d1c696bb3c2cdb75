// The colours of tokens, and the phrase that a step of the proof is about.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, type DecorationSet } from "@codemirror/view";

import type { Token } from "../engine/protocol.ts";
import { offsetsOf } from "./positions.ts";

/** Marks that move with the text until they are replaced. */
function layer() {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define({
    create: () => Decoration.none,
    update: (marks, { effects, changes }) => effects.find((effect) => effect.is(replace))?.value ?? marks.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
  const show = (marks: { from: number; to: number; className: string }[]) => {
    const visible = marks.filter(({ from, to }) => from < to);
    const ranges = visible.map(({ from, to, className }) => Decoration.mark({ class: className }).range(from, to));
    return replace.of(Decoration.set(ranges, true));
  };
  return { field, show };
}

const [colours, phrase] = [layer(), layer()];

export const decorations = [colours.field, phrase.field];

export function showTokens(text: Text, tokens: Token[]): StateEffect<DecorationSet> {
  return colours.show(tokens.map(({ range, kind }) => ({ ...offsetsOf(text, range), className: `token-${kind}` })));
}

export function showPhrase(span: [number, number] | undefined): StateEffect<DecorationSet> {
  return phrase.show(span ? [{ from: span[0], to: span[1], className: "phrase" }] : []);
}
