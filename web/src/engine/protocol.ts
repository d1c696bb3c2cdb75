// What the page may ask of the engine. `engine/src/lib.rs` answers each kind.

import type { ProofData } from "../../../src/render/typeset/html/viewer/data.js";
import type { ProveRequests } from "../prove/types.ts";

export type { ProofData };

export interface TextFile {
  name: string;
  text: string;
}

/** What is derived from a text: a program's check, a program's evaluation, or the judgment that it is. */
export type Subject = "check" | "evaluation" | "goal";

/** The rules, and a program or a goal in their language. */
export interface Task {
  rules: TextFile;
  program: TextFile;
  subject: Subject;
}

/** Both count from 0, and `character` in UTF-16 units. */
export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Location {
  file: string;
  range: Range;
}

export interface Message {
  warning: boolean;
  text: string;
  place: Location | null;
  details: string[];
}

/** An editor's text, with the rules that it is read by. */
export interface OpenFile {
  rules: TextFile;
  file: TextFile;
  role: "rules" | "program" | "goal" | "derivation";
}

export interface Cursor {
  open: OpenFile;
  position: Position;
}

export interface Token {
  range: Range;
  kind: string;
}

export interface Completion extends Token {
  text: string;
  /** What is typed for it. */
  spelling: string;
  detail: string;
}

export type Markup = "latex" | "typst";

export interface Proving {
  task: Task;
  /** What an evaluation reads. */
  input: string;
}

export interface Findings {
  /** The document of `twhile soundness --format json`. */
  report: { passed: boolean; counterexample: string | null; refuted: string | null; input: string[] };
  /** What holds and what fails, in a case that refutes a property. */
  holds: string[];
  fails: string[];
  /** What was tested, if nothing was found. */
  tally: string;
  messages: Message[];
}

export interface Marks {
  accepted: boolean;
  grade: string;
  score: number;
  reason: string;
  right: number;
  steps: number;
  messages: Message[];
}

export interface Requests extends ProveRequests {
  folder: { parameters: TextFile[]; answer: null };
  tokens: { parameters: OpenFile; answer: Token[] };
  problems: { parameters: OpenFile; answer: Message[] };
  hover: { parameters: Cursor; answer: { range: Range; summary: string; detail: string | null } | null };
  completions: { parameters: Cursor; answer: Completion[] };
  definition: { parameters: Cursor; answer: Location | null };
  references: { parameters: Cursor; answer: Location[] };
  rename: { parameters: { cursor: Cursor; name: string }; answer: { location: Location; text: string }[] };
  proof: { parameters: Proving; answer: ProofData };
  typeset: { parameters: { proof: Proving; markup: Markup }; answer: string };
  /** Each `output` is what was written since the last. */
  run: {
    parameters: { task: Task; input: string; unchecked: boolean };
    progress: { output: string; steps: number };
    answer: { output: string; results: string[]; finished: boolean; messages: Message[] };
  };
  /** The text has ANSI styles. */
  trace: {
    parameters: { task: Task; input: string; columns: number; all: boolean };
    answer: { text: string; messages: Message[] };
  };
  hunt: {
    parameters: { rules: TextFile; seed: number; seconds: number; columns: number };
    progress: { tests: number; seconds: number };
    answer: Findings;
  };
  mark: { parameters: { task: Task; derivation: TextFile; against: boolean; strict: boolean }; answer: Marks };
}

export type Kind = keyof Requests;
export type Answer<K extends Kind> = Requests[K]["answer"];
export type Progress<K extends Kind> = Requests[K] extends { progress: infer P } ? P : never;

/** What a worker needs to start. */
export interface Setup {
  module: WebAssembly.Module;
  /** The rule files that another may extend. */
  folder: TextFile[];
}

export interface Request {
  kind: Kind;
  parameters: unknown;
}

export type Reply = { progress: unknown } | { answer: unknown } | { refused: Message[] } | { crashed: string };

/** What the worker says of a request that filled its stack. */
export const TOO_DEEP = "is nested too deeply for a browser";
