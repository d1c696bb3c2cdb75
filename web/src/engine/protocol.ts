// What the page may ask of the engine. `engine/src/lib.rs` answers each kind.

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

export interface Message {
  warning: boolean;
  text: string;
  /** Lines and columns count from 1, columns in characters. */
  place: { file: string; line: number; column: number } | null;
  details: string[];
}

export interface Requests {
  folder: { parameters: TextFile[]; answer: null };
  proof: { parameters: Task; answer: string };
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
