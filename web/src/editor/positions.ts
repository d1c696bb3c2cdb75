// Between the engine's positions and CodeMirror's offsets. Both count UTF-16 units.

import type { Text } from "@codemirror/state";

import type { Position, Range } from "../engine/protocol.ts";

export function positionAt(text: Text, offset: number): Position {
  const line = text.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}

function offsetAt(text: Text, { line, character }: Position): number {
  if (line >= text.lines) return text.length;
  const { from, to } = text.line(line + 1);
  return Math.min(from + character, to);
}

export function offsetsOf(text: Text, { start, end }: Range): { from: number; to: number } {
  return { from: offsetAt(text, start), to: offsetAt(text, end) };
}
