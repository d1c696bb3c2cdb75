import type { Marks } from "../engine/protocol.ts";
import { checkbox, element, prose, verdict } from "../page/dom.ts";
import { DERIVATION_NAME, taskOf } from "../work/work.ts";
import type { Mode } from "./mode.ts";

const HINT = "Write or paste a derivation: an outline, a tree, numbered steps or LaTeX. It is marked as you type.";

const PLACEHOLDER = "judgment        by Rule\n    premise     by Rule\n    premise     by ?";

export const mark: Mode = {
  id: "mark",
  title: "Mark a derivation",
  shortTitle: "Mark",
  entry: "derivation",
  mount(panel, host) {
    const frame = element("div", { className: "framed-editor" });
    const [againstLabel, against] = checkbox("It must be for this program or goal", start);
    const [strictLabel, strict] = checkbox("Demand every side condition", start);
    against.checked = true;
    const result = element("div", { className: "result stale-when-refused" });
    const options = element("div", { className: "toolbar" }, againstLabel, strictLabel);
    panel.append(element("p", { className: "hint" }, HINT), frame, options, result);
    const editor = host.sources.addDerivation(frame, PLACEHOLDER);

    function start(): void {
      host.start(async (signal) => {
        const work = host.work();
        const derivation = { name: DERIVATION_NAME, text: work.derivation };
        const parameters = { task: taskOf(work), derivation, against: against.checked, strict: strict.checked };
        const marks = derivation.text.trim() ? await host.engine.ask("mark", parameters, signal) : undefined;
        editor.underline(marks?.messages ?? []);
        result.replaceChildren(...(marks ? [score(marks), host.list(marks.messages)] : []));
      });
    }

    return { show: start };
  },
};

function score({ accepted, grade, score, reason, right, steps }: Marks): HTMLElement {
  const tone = accepted ? "good" : grade === "wrong" || grade === "malformed" ? "bad" : "open";
  const count = steps > 0 ? `, ${right} of ${steps} ${steps === 1 ? "step" : "steps"} right` : "";
  return element(
    "div",
    { className: "score" },
    element("output", { ariaLabel: "Score" }, element("strong", {}, String(score)), " / 100"),
    element("div", {}, verdict(tone, grade + count), element("p", { className: "hint" }, ...prose(reason))),
  );
}
