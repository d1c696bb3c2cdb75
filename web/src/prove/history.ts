// The moves that have been made, and those that have been undone.

import type { Move } from "./types.ts";

/** A turn is what one press does, and so what one Undo takes back. */
export interface History {
  done: Move[][];
  undone: Move[][];
}

/** A link may hold anything, so what is no history counts as an empty one. */
export function readHistory(text: string): History {
  try {
    const { done, undone } = JSON.parse(text) as Record<string, unknown>;
    if (areTurns(done) && areTurns(undone)) return { done, undone };
  } catch {
    // No move has been saved.
  }
  return { done: [], undone: [] };
}

export function writeHistory(history: History): string {
  return history.done.length + history.undone.length > 0 ? JSON.stringify(history) : "";
}

export function undo({ done, undone }: History): History {
  return { done: done.slice(0, -1), undone: [...undone, ...done.slice(-1)] };
}

export function redo({ done, undone }: History): History {
  return { done: [...done, ...undone.slice(-1)], undone: undone.slice(0, -1) };
}

function areTurns(turns: unknown): turns is Move[][] {
  return Array.isArray(turns) && turns.every((turn) => Array.isArray(turn) && turn.every(isMove));
}

function isMove(move: unknown): boolean {
  const { at, action } = Object(move) as Record<string, unknown>;
  const { apply, fill } = Object(action) as Record<string, Record<string, unknown> | undefined>;
  const isFill = typeof fill?.metavariable === "string" && typeof fill.value === "string";
  const isRecord = Object.keys(Object(action) as object).length === 1 && (typeof apply?.rule === "string" || isFill);
  const isPath = Array.isArray(at) && at.every((index: number) => Number.isInteger(index) && index === index >>> 0);
  return isPath && (action === "fail" || action === "clear" || isRecord);
}
