import type { Markup, ProofData, Proving } from "../engine/protocol.ts";
import { button, byId, element, prose, verdict } from "../page/dom.ts";
import { copy } from "../page/notices.ts";
import { ProofView } from "../page/proof-view.ts";
import { taskOf } from "../work/work.ts";
import type { Mode } from "./mode.ts";

export const proof: Mode = {
  id: "proof",
  title: "Proof",
  entry: "input",
  mount(panel, host) {
    const { sources } = host;
    let shown: ProofData | undefined;
    let example = "";
    // A proof's spans mean nothing in a text that has changed since.
    const isCurrent = () => !panel.hidden && shown?.source === sources.program.text;
    const view = new ProofView({
      details: byId("details", HTMLElement),
      onMark: (span) => sources.program.markPhrase(isCurrent() ? span : undefined),
      onSelect: ({ span }) => span && isCurrent() && sources.program.bringIntoView(span[0]),
    });
    sources.onSelect = (from, to) => isCurrent() && view.viewer?.selectAt(from, to);
    const outcome = element("div", { className: "outcome", role: "status" });
    const copying = element(
      "div",
      { className: "copying" },
      "Copy",
      copyButton("latex", "LaTeX"),
      copyButton("typst", "Typst"),
    );
    // A search that fails leaves no tree, and the viewer then has no toolbar.
    const treeless = element("div", { className: "result stale-when-refused", role: "status" });
    panel.append(view.element, treeless);

    function copyButton(markup: Markup, name: string): HTMLElement {
      return Object.assign(
        button(name, () => typeset(markup, name)),
        { ariaLabel: `Copy ${name}` },
      );
    }

    function proving(): Proving {
      const work = host.work();
      return { task: taskOf(work), input: work.input };
    }

    function typeset(markup: Markup, name: string): void {
      host.start(async (signal) => {
        // This job may have ended one that was to draw a newer proof.
        await draw(signal);
        await copy(`the proof as ${name}`, await host.engine.ask("typeset", { proof: proving(), markup }, signal));
      });
    }

    async function draw(signal: AbortSignal): Promise<void> {
      shown = await host.engine.ask("proof", proving(), signal);
      if (shown.steps.length === 0) {
        view.clear();
        const reasons = shown.messages.map(({ text }) => element("p", { className: "hint" }, ...prose(text)));
        treeless.replaceChildren(describe(shown), ...reasons.slice(0, 1));
        return;
      }
      treeless.replaceChildren();
      outcome.replaceChildren(describe(shown));
      const { toolbar } = view.show(shown);
      if (!toolbar.contains(outcome)) {
        toolbar.prepend(outcome);
        toolbar.append(copying);
      }
    }

    return {
      show() {
        if (host.example() !== example) {
          example = host.example();
          view.clear();
          treeless.replaceChildren();
        }
        host.start(draw);
      },
      hide: () => sources.program.markPhrase(undefined),
    };
  },
};

function describe({ verdict: answer }: ProofData): HTMLElement {
  if (answer === "accepted") return verdict("good", "✓ Derived");
  return answer === "rejected" ? verdict("bad", "✗ Not derivable") : verdict("open", "No answer");
}
