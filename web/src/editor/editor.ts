// A CodeMirror editor for a program, a goal, a rule file or a derivation. It knows no grammar.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintKeymap, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";

import { Refusal } from "../engine/engine.ts";
import type { Message, OpenFile, Range } from "../engine/protocol.ts";
import { element, prose } from "../page/dom.ts";
import { assistance } from "./assistance.ts";
import { decorations, showPhrase, showTokens } from "./decorations.ts";
import { hover } from "./hover.ts";
import { offsetsOf } from "./positions.ts";
import { services, type Services } from "./services.ts";

export interface Options extends Services {
  label: string;
  placeholder: string;
  /** Hears of the visitor's edits. */
  onChange: (text: string) => void;
  onProblems?: (problems: Message[]) => void;
  /** Hears where the visitor has put the cursor, other than by typing. */
  onSelect?: (from: number, to: number) => void;
}

/** Marks a change that the page made, of which it need not be told. */
const byPage = Annotation.define<true>();

export class Editor {
  readonly #view: EditorView;
  readonly #options: Options;
  readonly #extensions: Extension;
  /** Which saved text it holds. */
  #key: string | undefined;
  #analysed: OpenFile | undefined;
  #analysis = new AbortController();

  constructor(parent: HTMLElement, options: Options) {
    this.#options = options;
    this.#extensions = [
      services.of(options),
      decorations,
      assistance,
      hover,
      history(),
      lineNumbers(),
      highlightSpecialChars(),
      placeholder(options.placeholder),
      // Tab is not among them, so it leaves the editor.
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": options.label }),
      EditorView.updateListener.of(({ docChanged, selectionSet, state, transactions }) => {
        if (transactions.some((transaction) => transaction.annotation(byPage))) return;
        if (docChanged) options.onChange(state.doc.toString());
        else if (selectionSet) options.onSelect?.(state.selection.main.from, state.selection.main.to);
      }),
    ];
    this.#view = new EditorView({ parent });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Catches up with its file and the rules. Under the same key, a change of text can be undone. */
  show(key: string): void {
    const open = this.#options.file();
    const { state } = this.#view;
    const text = state.toText(open.file.text);
    if (key !== this.#key) {
      this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
      this.#view.scrollDOM.scrollTo(0, 0);
    } else if (!text.eq(state.doc)) {
      this.#view.dispatch({ changes: { from: 0, to: state.doc.length, insert: text }, annotations: byPage.of(true) });
    }
    if (key !== this.#key || !isSame(open, this.#analysed)) void this.#analyse(open);
    this.#key = key;
  }

  focus(): void {
    this.#view.focus();
  }

  goTo(range: Range): void {
    const { from } = offsetsOf(this.#view.state.doc, range);
    this.#view.focus();
    this.#view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  }

  markPhrase(span: [number, number] | undefined): void {
    this.#view.dispatch({ effects: showPhrase(span) });
  }

  /** Scrolls the editor, and not the page, to an offset. */
  bringIntoView(offset: number): void {
    const [{ top, bottom }, scroller] = [this.#view.lineBlockAt(offset), this.#view.scrollDOM];
    const isInView = top >= scroller.scrollTop && bottom <= scroller.scrollTop + scroller.clientHeight;
    if (!isInView) scroller.scrollTop = top - scroller.clientHeight / 3;
  }

  async #analyse(open: OpenFile): Promise<void> {
    this.#analysis.abort();
    const { signal } = (this.#analysis = new AbortController());
    const { engine, onProblems } = this.#options;
    this.#analysed = open;
    try {
      // Colours come first, since a check may take long.
      const tokens = await engine.ask("tokens", open, signal);
      this.#view.dispatch({ effects: showTokens(this.#view.state.doc, tokens) });
      if (!onProblems) return;
      const problems = await engine.ask("problems", open, signal);
      this.underline(problems);
      onProblems(problems);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      this.underline([]);
      onProblems?.(error.messages);
    }
  }

  /** Underlines those of some messages that are about its file. */
  underline(messages: Message[]): void {
    const [{ state }, { name }] = [this.#view, this.#options.file().file];
    this.#view.dispatch(
      setDiagnostics(
        state,
        messages.flatMap((message) => diagnostic(state.doc, name, message)),
      ),
    );
  }
}

function isSame(first: OpenFile, second: OpenFile | undefined): boolean {
  return first.role === second?.role && first.file.text === second.file.text && first.rules.text === second.rules.text;
}

function diagnostic(text: Text, file: string, { place, warning, text: message }: Message): Diagnostic[] {
  if (place?.file !== file) return [];
  const renderMessage = () => element("span", {}, ...prose(message));
  return [{ ...offsetsOf(text, place.range), severity: warning ? "warning" : "error", message, renderMessage }];
}
