import { Refusal } from "../engine/engine.ts";
import { button, checkbox, element, verdict } from "../page/dom.ts";
import { taskOf } from "../work/work.ts";
import type { Mode } from "./mode.ts";

export const run: Mode = {
  id: "run",
  title: "Run",
  entry: "input",
  mount(panel, host) {
    const input = element("textarea", {
      rows: 1,
      spellcheck: false,
      placeholder: "What the program reads, if anything",
    });
    const [uncheckedLabel, unchecked] = checkbox("Run it even if it is ill-typed", start);
    const result = element("div", { className: "result" });
    panel.append(
      element("label", { className: "field" }, "Input", input),
      element("div", { className: "toolbar" }, button("Run", start, "primary"), uncheckedLabel),
      result,
    );
    input.oninput = () => {
      host.save({ input: input.value });
      start();
    };

    function start(): void {
      host.start(async (signal) => {
        const output = element("pre", { className: "terminal", ariaLabel: "Output", tabIndex: 0 });
        const status = element("p", { className: "hint" });
        const parameters = { task: taskOf(host.work()), input: input.value, unchecked: unchecked.checked };
        try {
          const outcome = await host.engine.ask("run", parameters, signal, (progress) => {
            if (!output.isConnected) result.replaceChildren(output, status);
            if (progress.output) output.append(progress.output);
            status.textContent = `${progress.steps.toLocaleString("en")} steps so far`;
          });
          const written = output.textContent + outcome.output;
          const lineBreak = outcome.results.length > 0 && /[^\n]$/.test(written) ? "\n" : "";
          output.textContent = written + lineBreak + outcome.results.join("\n");
          const end = outcome.finished ? verdict("good", "Finished.") : verdict("bad", "It did not finish.");
          result.replaceChildren(output, end, host.list(outcome.messages));
        } catch (error) {
          // What was written before Stop stays.
          if (!output.isConnected && error instanceof Refusal) result.replaceChildren();
          throw error;
        }
      });
    }

    return {
      show(work) {
        if (input.value !== work.input) input.value = work.input;
        start();
      },
    };
  },
};
