// Finds the way among the lines of a partial derivation, each of which stands before its premises.

import type { Line, Path } from "./types.ts";

export function samePath(one: Path | null, other: Path | null): boolean {
  return one !== null && one.join() === other?.join();
}

/** The line after the last of those above one. */
export function endOf(lines: Line[], index: number): number {
  const depth = lines[index]?.depth ?? 0;
  let end = index + 1;
  while ((lines[end]?.depth ?? -1) > depth) end += 1;
  return end;
}

export function premisesOf(lines: Line[], index: number): number[] {
  const [premises, end]: [number[], number] = [[], endOf(lines, index)];
  for (let premise = index + 1; premise < end; premise = endOf(lines, premise)) premises.push(premise);
  return premises;
}

/** The step that has a line as a premise, or -1. */
export function stepBelow(lines: Line[], index: number): number {
  return lines.findLastIndex(({ depth }, below) => below < index && depth < (lines[index]?.depth ?? 0));
}

/** The first open judgment from a place on, or else the first of all, or else that place. */
export function nextOpen(lines: Line[], from: Path): number {
  const start = Math.max(
    0,
    lines.findIndex(({ at }) => samePath(at, from)),
  );
  const open = lines.flatMap(({ status }, index) => (status === "open" ? [index] : []));
  return open.find((index) => index >= start) ?? open[0] ?? start;
}
