// What the engine says of a partial derivation. `src/construction` documents each field.

import type { Formula } from "../../../src/render/typeset/html/viewer/data.js";
import type { Task } from "../engine/protocol.ts";

export type Path = number[];

export type Action = { apply: { rule: string } } | { fill: { metavariable: string; value: string } } | "fail" | "clear";

export interface Move {
  at: Path;
  action: Action;
}

export interface Line {
  depth: number;
  at: Path | null;
  text: Formula;
  whole: Formula;
  form: number | null;
  rule: string | null;
  status: "open" | "holds" | "waiting" | "false" | "unneeded";
  fails: boolean;
  needs: Formula | null;
  unknowns: number[];
}

export interface Unknown {
  at: Path;
  metavariable: string;
  name: string | null;
  sort: string;
  value: string | null;
}

export interface Figure {
  name: string;
  proviso: string;
  premises: Formula[];
  conclusion: Formula;
}

export interface PartialProof {
  lines: Line[];
  definitions: Formula[];
  unknowns: Unknown[];
  rules: Record<number, Figure[]>;
  symbols: string[];
  skipped: number;
  answer: string;
  outcome: { grade: string; score: number; reason: string } | null;
}

export interface Objection {
  at: Path;
  message: string;
  notes: string[];
}

export interface Hint {
  at: Path | null;
  stages: string[];
  moves: Move[];
}

interface Attempt {
  task: Task;
  moves: Move[];
}

export interface ProveRequests {
  /** `next` is checked, and made after the others. */
  prove: { parameters: Attempt & { next: Move | null }; answer: { view: PartialProof } | { refusal: Objection } };
  hint: { parameters: Attempt; answer: Hint };
}
