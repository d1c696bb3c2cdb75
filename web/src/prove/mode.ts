// "Prove it yourself": a student's moves go to the engine, which says what comes of them.

import "../../../src/render/typeset/html/viewer/viewer.css";
import "./prove.css";

import { drawFormula } from "../../../src/render/typeset/html/viewer/formula.js";
import type { Host, Mode, View } from "../modes/mode.ts";
import { button, checkbox, element, prose, verdict } from "../page/dom.ts";
import { copyLink } from "../page/links.ts";
import { taskOf } from "../work/work.ts";
import { Derivation } from "./derivation.ts";
import { readHistory, redo, undo, writeHistory, type History } from "./history.ts";
import { nextOpen, samePath, stepBelow } from "./lines.ts";
import { Palette } from "./palette.ts";
import type { Action, Hint, Line, Move, PartialProof, Path } from "./types.ts";
import { unknownField } from "./unknowns.ts";

export const prove: Mode = {
  id: "prove",
  title: "Prove it yourself",
  shortTitle: "Prove it",
  entry: "steps",
  mount: (panel, host) => new Panel(panel, host),
};

const SOLVED = "Save the answer to hand it in, and `twhile verify` gives it full marks. Select a step to change it.";

type Job = (signal: AbortSignal) => Promise<void>;

class Panel implements View {
  readonly #host: Host;
  readonly #derivation = new Derivation((line) => this.#select(line));
  readonly #palette = new Palette(
    (rule) => this.#act(() => ({ apply: { rule } })),
    (text) => this.#act(() => ({ apply: { rule: this.#palette.matching(text)[0]?.name ?? text } })),
  );
  readonly #status = element("div", { className: "prove-status", role: "status" });
  readonly #judgment = element("div", { className: "prove-judgment", role: "status", ariaLabel: "Selected judgment" });
  readonly #feedback = element("div", { className: "prove-feedback", role: "alert" });
  readonly #unknowns = element("div", { className: "prove-unknowns" });
  readonly #undo = button("Undo", () => this.#travel(undo));
  readonly #redo = button("Redo", () => this.#travel(redo));
  readonly #hintButton = button("Hint", () => this.#enqueue((signal) => this.#nextHint(signal)));
  readonly #fail = button("This is where it fails", () => this.#act(() => "fail"));
  readonly #clear = button("Take back", () => this.#act(() => "clear"));
  readonly #save = button("Save answer", () => this.#download());
  readonly #frame: HTMLElement;
  #proof: PartialProof | undefined;
  #selected = 0;
  #hint: { hint: Hint; shown: number } | undefined;
  #example = "";
  #queue = Promise.resolve();

  constructor(panel: HTMLElement, host: Host) {
    this.#host = host;
    const [layout, isOutline] = checkbox("Outline", () => {
      this.#derivation.isOutline = isOutline.checked;
      this.#draw();
    });
    isOutline.checked = this.#derivation.isOutline;
    const share = button("Link to exercise", () => void copyLink({ ...host.link(), steps: "" }), "quiet");
    share.title = "Copies a link that has the goal and none of your steps";
    const top = element(
      "div",
      { className: "toolbar prove-top" },
      this.#status,
      layout,
      this.#undo,
      this.#redo,
      this.#save,
      share,
    );
    const actions = element(
      "div",
      { className: "toolbar prove-actions" },
      this.#hintButton,
      this.#fail,
      this.#clear,
      this.#palette.field,
    );
    const choices = element(
      "div",
      { className: "prove-choices" },
      this.#judgment,
      this.#unknowns,
      actions,
      this.#palette.element,
    );
    const work = element("div", { className: "prove-work" }, this.#derivation.element, this.#feedback);
    this.#frame = element("div", { className: "prove stale-when-refused", hidden: true }, top, work, choices);
    this.#frame.onkeydown = (event) => this.#onKey(event);
    panel.classList.add("prove-panel");
    panel.append(this.#frame);
  }

  show(): void {
    if (this.#host.example() !== this.#example) {
      [this.#example, this.#frame.hidden] = [this.#host.example(), true];
    }
    this.#host.start((signal) => this.#go(this.#history, [], signal));
  }

  get #history(): History {
    return readHistory(this.#host.work().steps);
  }

  get #line(): Line | undefined {
    return this.#proof?.lines[this.#selected];
  }

  /** Starting a job aborts the last, so a quick typist's moves wait their turn. */
  #enqueue(job: Job): void {
    const run = () => new Promise<void>((done) => this.#host.start((signal) => job(signal).finally(done)));
    this.#queue = this.#queue.then(() => (this.#frame.checkVisibility() ? run() : undefined));
  }

  /** Shows what a history gives and saves it, unless its `next` move is refused. */
  async #go(history: History, from: Path, signal: AbortSignal, next?: Move): Promise<void> {
    const moves = history.done.flat().slice(0, next ? -1 : undefined);
    const answer = await this.#host.engine.ask(
      "prove",
      { task: taskOf(this.#host.work()), moves, next: next ?? null },
      signal,
    );
    this.#hint = undefined;
    this.#hintButton.textContent = "Hint";
    if ("refusal" in answer) return this.#say("bad", answer.refusal.message, answer.refusal.notes);
    this.#host.save({ steps: writeHistory(history) });
    this.#proof = answer.view;
    this.#selected = nextOpen(answer.view.lines, from);
    this.#feedback.replaceChildren();
    const hadFocus = this.#frame.contains(document.activeElement);
    const isSolved = answer.view.outcome?.score === 100;
    // The mark alone may earn full marks, but the rules stay at hand to show why it fails.
    const canGoOn = answer.view.lines.some(({ fails, status }) => fails && status === "open");
    this.#frame.classList.toggle("prove-solved", isSolved && !canGoOn);
    this.#save.classList.toggle("primary", isSolved);
    if (next?.action === "fail") {
      this.#say("good", "Yes, it fails here.", [
        isSolved ? SOLVED : "To show why, finish the judgments that are still open.",
      ]);
    } else if (isSolved) this.#say("good", "Every step is right.", [SOLVED]);
    if (this.#frame.hidden) {
      this.#frame.hidden = false;
      // On a phone, the rules would start below the screen.
      this.#frame.scrollIntoView({ block: "nearest" });
    }
    this.#draw(hadFocus);
  }

  #play(turn: Move[], signal: AbortSignal): Promise<void> {
    const history = { done: [...this.#history.done, turn], undone: [] };
    return this.#go(history, turn[0]?.at ?? [], signal, turn.at(-1));
  }

  #act(action: () => Action): void {
    this.#enqueue((signal) => this.#play([{ at: this.#line?.at ?? [], action: action() }], signal));
  }

  #travel(step: (history: History) => History): void {
    this.#enqueue((signal) => {
      const history = step(this.#history);
      const turn = (step === undo ? history.undone : history.done).at(-1);
      return this.#go(history, turn?.[0]?.at ?? [], signal);
    });
  }

  /** Shows one more stage of the hint. After the last, it makes the hint's moves. */
  async #nextHint(signal: AbortSignal): Promise<void> {
    const parameters = { task: taskOf(this.#host.work()), moves: this.#history.done.flat() };
    const hint = this.#hint?.hint ?? (await this.#host.engine.ask("hint", parameters, signal));
    const line = this.#proof?.lines.findIndex(({ at }) => samePath(at, hint.at)) ?? -1;
    // The first stage only points at a judgment, which is no news if that is selected.
    const known = this.#hint?.shown ?? Number(line === this.#selected && this.#line?.status === "open");
    if (known >= hint.stages.length && hint.moves.length > 0) return this.#play(hint.moves, signal);
    if (line >= 0) this.#select(line);
    this.#hint = { hint, shown: known + 1 };
    this.#say("open", hint.stages.slice(0, known + 1).join(" "), []);
    if (hint.moves.length > 0) this.#hintButton.textContent = known + 1 < hint.stages.length ? "More" : "Do it";
  }

  #say(tone: "good" | "bad" | "open", text: string, notes: string[]): void {
    const details = notes.map((note) => element("p", { className: "hint" }, ...prose(note)));
    this.#feedback.replaceChildren(element("div", { className: tone }, verdict(tone, text), ...details));
  }

  #select(line: number): void {
    if (line !== this.#selected && !this.#hint) this.#feedback.replaceChildren();
    this.#selected = line;
    this.#frame.classList.remove("prove-solved");
    this.#draw();
  }

  #draw(hadFocus = this.#frame.contains(document.activeElement)): void {
    const [proof, line, history] = [this.#proof, this.#line, this.#history];
    if (!proof || !line) return;
    this.#status.replaceChildren(...describe(proof));
    this.#judgment.replaceChildren(drawFormula(line.whole));
    this.#palette.show(proof.rules[line.form ?? -1] ?? []);
    const below = proof.lines[stepBelow(proof.lines, this.#selected)]?.at ?? null;
    const unknowns = proof.unknowns.filter(
      ({ at, value }, index) =>
        line.unknowns.includes(index) || samePath(at, line.at) || (value !== null && samePath(at, below)),
    );
    const fill = (move: Move) => this.#enqueue((signal) => this.#play([move], signal));
    const wasFilling = this.#unknowns.contains(document.activeElement);
    this.#unknowns.replaceChildren(...unknowns.map((unknown) => unknownField(unknown, proof.symbols, fill)));
    this.#undo.disabled = history.done.length === 0;
    this.#redo.disabled = history.undone.length === 0;
    this.#fail.disabled = line.fails || line.status === "unneeded";
    this.#clear.disabled = line.rule === null && !line.fails;
    this.#derivation.show(proof, this.#selected);
    const focus = document.activeElement;
    const isLost =
      wasFilling || (hadFocus && (!focus?.checkVisibility() || focus === document.body || focus.matches(":disabled")));
    if (isLost) this.#derivation.element.focus({ preventScroll: true });
  }

  #onKey(event: KeyboardEvent): void {
    const { key, target, ctrlKey, metaKey, altKey, shiftKey } = event;
    const isTyping = target instanceof HTMLInputElement && target.type !== "checkbox";
    if (isTyping && target.value !== "") return;
    if ((ctrlKey || metaKey) && /^[zy]$/i.test(key)) {
      event.preventDefault();
      this.#travel(shiftKey || key === "y" ? redo : undo);
    } else if (target === this.#palette.field && key.startsWith("Arrow")) {
      event.preventDefault();
      this.#derivation.element.dispatchEvent(new KeyboardEvent("keydown", { key }));
    } else if (!isTyping && !ctrlKey && !metaKey && !altKey && /^\S$/u.test(key)) this.#palette.field.focus();
  }

  #download(): void {
    const href = URL.createObjectURL(new Blob([this.#proof?.answer ?? ""], { type: "text/plain" }));
    element("a", { href, download: "answer.txt" }).click();
    URL.revokeObjectURL(href);
  }
}

function describe({ lines, outcome, skipped }: PartialProof): HTMLElement[] {
  const open = lines.filter(({ status }) => status === "open").length;
  const lost = `${skipped} earlier ${skipped === 1 ? "move no longer applies" : "moves no longer apply"}.`;
  const notes = skipped > 0 ? [element("p", { className: "hint" }, lost)] : [];
  if (outcome?.score === 100) {
    const words = { refuted: "You have shown where it fails", tested: "Derived, with its obligations tested" }[
      outcome.grade
    ];
    return [verdict("good", `✓ ${words ?? "Derived"}: 100 / 100`), ...notes];
  }
  if (outcome && open === 0) return [verdict("bad", `${outcome.score} / 100: ${outcome.reason}`), ...notes];
  const text =
    lines.length === 1 ? "Pick a rule for the goal" : `${open} open ${open === 1 ? "judgment" : "judgments"}`;
  return [element("p", { className: "verdict" }, text), ...notes];
}
