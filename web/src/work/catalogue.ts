// The languages and examples that the site comes with. They are the repository's own files.

import { FILES } from "../engine/load.ts";
import type { Subject, TextFile } from "../engine/protocol.ts";
import type { Entries } from "./work.ts";

export interface Example extends Partial<Entries> {
  title: string;
  program: TextFile;
  subject: Subject;
  /** The mode that choosing it opens. */
  mode?: string;
}

export interface Language {
  id: string;
  group: string;
  title: string;
  rules: TextFile;
  examples: [Example, ...Example[]];
}

function file(path: string): TextFile {
  const text = FILES[path];
  if (text === undefined) throw new Error(`there is no ${path}`);
  return { name: path.slice(path.lastIndexOf("/") + 1), text };
}

function program(path: string, more: Partial<Example> = {}): Example {
  const program = file(`examples/${path}`);
  const title = path.includes("ill-typed/") ? `${program.name} (ill-typed)` : program.name;
  return { title, program, subject: "check", ...more };
}

/** The programs in a folder, and in those inside it, that have an extension. */
function programs(folder: string, extension: string): Example[] {
  const paths = Object.keys(FILES).map((path) => path.replace("examples/", ""));
  const found = paths.filter((path) => path.startsWith(folder) && path.endsWith(extension));
  const depth = (path: string) => path.split("/").length;
  return found
    .sort((first, second) => depth(first) - depth(second))
    .map((path) => program(path, { input: FILES[`examples/${path.replace(extension, ".in")}`] ?? "" }));
}

function written(name: string, text: string, more: Partial<Example> = {}): Example {
  return { title: name, program: { name, text }, subject: "check", ...more };
}

function goal(text: string, more: Partial<Example> = {}): Example {
  return written("goal", text, { title: text, subject: "goal", ...more });
}

function group(group: string, folder: string, rows: [stem: string, title: string, ...Example[]][]): Language[] {
  return rows.map(([stem, title, ...examples]) => {
    const blank = written("program", "", { title: "Your own", subject: examples[0]?.subject ?? "check" });
    const [first = blank, ...rest] = [...examples, blank];
    return {
      id: `${folder}/${stem}`,
      group,
      title,
      rules: file(`${folder}/${stem}.rules`),
      examples: [first, ...rest],
    };
  });
}

const COUNTDOWN = "// Edit me, and the proof follows.\nint x;\nx := 3;\nwhile 1 <= x do\n  x := x - 1\n";
const SUM_GOAL = "{i = 0 ∧ r = 0} while ¬(i = n) do (i := i + 1; r := r + i) {2 * r = n * (n + 1)}";

const SHIPPED = group("Shipped languages", "rules", [
  [
    "twhile",
    "TWhile",
    written("countdown.tw", COUNTDOWN),
    ...programs("", ".tw"),
    written("increment.tw", "int x; x := x + 1", {
      title: "increment.tw, with a derivation to mark",
      mode: "mark",
      derivation: file("examples/derivations/wrong.txt").text,
    }),
    goal("x:int ⊢ x + 1 : ?"),
  ],
  ["twhile-classic", "Classic TWhile", program("factorial.tw"), program("gcd.tw")],
  ["twhile-plus", "TWhile+", ...programs("twhile-plus/", ".twp"), program("lint/constants.twp")],
  ["minic", "MiniC", ...programs("minic/", ".mc")],
  ["minic-snippet", "MiniC snippets", written("half.mc", "int n;\nn = 7;\nfloat half;\nhalf = n / 2.0;\n")],
  ["ml", "ML", ...programs("ml/", ".ml")],
]);

const TEXTBOOK = group("From textbooks", "examples/textbook", [
  ["arith", "Booleans and numbers", program("textbook/choice.arith"), goal("pred (succ (pred 0)) → ?")],
  ["stlc", "Simply typed λ-calculus", program("textbook/twice.stlc"), goal("∅ ⊢ λx:Unit. x : ?")],
  ["exceptions", "Exceptions", program("textbook/nested.exn")],
  ["references", "References", program("textbook/update.ref")],
  ["records", "Records and variants", program("textbook/address.rcd")],
  ["subtyping", "Subtyping", program("textbook/apply.sub"), goal("Top → Bool <: Bool → Top")],
  ["record-subtyping", "Record subtyping", goal("{a:Bool, b:Top} <: {b:Top}")],
  ["algorithmic", "Algorithmic subtyping", program("textbook/join.alg")],
  ["fj", "Featherweight Java", program("textbook/pair.fj")],
  ["system-f", "System F", program("textbook/twice.f"), goal("∅ ⊢ λX. λx:X. λX. x : ?")],
  ["bidirectional", "Bidirectional typing", program("textbook/apply.bi")],
  ["linear", "Linear types", program("textbook/swap.lin"), goal("x:I, y:I ⊢ ⟨y, x⟩ : ?")],
  ["while", "While, in small steps", program("textbook/factorial.wh", { subject: "evaluation" })],
  [
    "hoare",
    "Hoare logic",
    goal("{x + 1 = 2} x := x + 1 {x = 2}"),
    goal(SUM_GOAL, {
      title: "A loop, with a derivation to mark",
      mode: "mark",
      derivation: file("examples/textbook/sum.txt").text,
    }),
  ],
  [
    "security",
    "Security types",
    program("textbook/count.sec"),
    program("textbook/leak.sec", { title: "leak.sec (ill-typed)" }),
  ],
  ["deduction", "Natural deduction", goal("p → q, p ⊢ q"), goal("∅ ⊢ p ∧ q → q ∧ p")],
]);

const RELATIONS = group("Rules that need search", "examples/relations", [
  ["less", "Less than", goal("Z < S(S(Z))")],
  ["race", "Racing processes", goal("⟨y := x + 1 par x := y + y, 1, 1⟩ →* ⟨done, ?, ?⟩")],
  ["subtyping", "Declarative subtyping", written("top.sub", "(λx:Top. x) true"), goal("∅ ⊢ ? : Bool → Bool")],
  ["deduction", "Deduction with lists", goal("ε ⊢ p ∧ q → q ∧ p")],
]);

const SMALL = group("Small languages to build on", "examples/languages", [
  ["brackets", "Brackets", ...programs("languages/", ".br")],
  ["calculator", "Calculator", ...programs("languages/", ".calc")],
  ["attributes", "An attribute grammar", ...programs("languages/", ".attr")],
  ["stlc", "λ-calculus with lists", ...programs("languages/", ".stlc")],
  ["repeat", "TWhile with repeat", ...programs("languages/", ".rep")],
]);

const OWN: Language = {
  id: "own",
  group: "Small languages to build on",
  title: "Your own",
  rules: { ...file("examples/languages/calculator.rules"), name: "my.rules" },
  examples: [written("program", file("examples/languages/product.calc").text)],
};

export const CATALOGUE = [...SHIPPED, ...TEXTBOOK, ...RELATIONS, ...SMALL.concat(OWN)] as [Language, ...Language[]];

/** The rule files that another may extend by name, besides the shipped ones. */
export const FOLDER = TEXTBOOK.map((language) => language.rules);
