import type { Subject, Task } from "../engine/protocol.ts";

/** What a visitor writes in the modes. It is saved with the program, and a link may carry it. */
export interface Entries {
  /** What a run reads. */
  input: string;
  /** A derivation to be marked. */
  derivation: string;
  /** The steps taken so far in "Prove it yourself". */
  steps: string;
}

/** All that is on the page. */
export interface Work extends Task, Entries {}

export function taskOf({ rules, program, subject }: Work): Task {
  return { rules, program, subject };
}

export const ENTRIES = ["input", "derivation", "steps"] as const satisfies (keyof Entries)[];

export const SUBJECTS = ["check", "evaluation", "goal"] as const satisfies Subject[];

/** What messages call the derivation that is marked. */
export const DERIVATION_NAME = "derivation";
