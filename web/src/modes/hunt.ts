import { Refusal } from "../engine/engine.ts";
import { TOO_DEEP, type Findings, type Task, type TextFile } from "../engine/protocol.ts";
import { button, element, verdict } from "../page/dom.ts";
import { columnsOf, terminal } from "../page/terminal.ts";
import { ProofView } from "../page/proof-view.ts";
import type { Mode } from "./mode.ts";

const HINT =
  "Tests the rules on random programs, for one that is well typed and gets stuck, or for a case that breaks one of " +
  "their properties. Delete a premise from a typing rule, and see what turns up.";

const DURATIONS: [label: string, seconds: number][] = [
  ["for 3 seconds", 3],
  ["for 20 seconds", 20],
  ["for 2 minutes", 120],
];

/** How long past its time a hunt may start again. */
const GRACE_SECONDS = 5;

export const hunt: Mode = {
  id: "hunt",
  title: "Hunt a counterexample",
  shortTitle: "Hunt",
  mount(panel, host) {
    const options = DURATIONS.map(([label, seconds]) => new Option(label, String(seconds)));
    const duration = element("select", { ariaLabel: "Duration" }, ...options);
    const result = element("div", { className: "result" });
    const proof = new ProofView();
    panel.append(
      element("p", { className: "hint" }, HINT),
      element("div", { className: "toolbar" }, button("Hunt", start, "primary"), duration),
      result,
      proof.element,
    );
    let tested: TextFile | undefined;

    function start(): void {
      host.start(async (signal) => {
        const [{ rules }, seconds] = [host.work(), Number(duration.value)];
        const bar = element("progress", { max: seconds, value: 0, ariaLabel: "Progress" });
        const count = element("span", { className: "hint" });
        const progress = element("div", { className: "toolbar" }, bar, count);
        result.replaceChildren(progress);
        proof.clear();
        const begun = performance.now();
        const elapsed = () => (performance.now() - begun) / 1000;
        const search = async (): Promise<Findings> => {
          const [seed, left] = [Math.floor(Math.random() * 1e9), Math.max(1, Math.round(seconds - elapsed()))];
          const parameters = { rules, seconds: left, seed, columns: columnsOf(panel) };
          try {
            return await host.engine.ask("hunt", parameters, signal, ({ tests }) => {
              bar.value = elapsed();
              count.textContent = `${tests.toLocaleString("en")} tested`;
            });
          } catch (error) {
            // A rare random program is too deep for the browser's stack, so another seed gets the time that is left.
            const isTooDeep = error instanceof Refusal && error.messages.some(({ text }) => text.includes(TOO_DEEP));
            if (isTooDeep && elapsed() < seconds + GRACE_SECONDS) return search();
            throw error;
          }
        };
        const findings = await search().finally(() => progress.remove());
        result.replaceChildren(...describe(findings), host.list(findings.messages));
        const task = derivable(rules, findings);
        // A premise that is a side condition has no proof.
        const data = task && (await host.engine.ask("proof", { task, input: "" }, signal).catch(() => undefined));
        if (data) proof.show(data);
      });
    }

    return {
      show({ rules }) {
        // The program has no part in a hunt, so typing there does not end it.
        if (rules.text === tested?.text) return;
        tested = rules;
        result.replaceChildren();
        proof.clear();
        host.start(() => Promise.resolve());
      },
    };
  },
};

function describe({ report, holds, fails, tally }: Findings): HTMLElement[] {
  if (report.counterexample === null) {
    const found = report.passed ? verdict("good", "No counterexample.") : verdict("open", "Not all was tested.");
    return [found, terminal(tally)];
  }
  if (report.refuted !== null) {
    const lines = [...holds.map((claim) => `holds:  ${claim}`), ...fails.map((claim) => `fails:  ${claim}`)];
    return [verdict("bad", `${report.refuted} does not hold. Here is a case:`), terminal(lines.join("\n"))];
  }
  const input = report.input.length > 0 ? ` on the input \`${report.input.join(" ")}\`` : "";
  return [verdict("bad", `This program is well typed, and gets stuck${input}:`), terminal(report.counterexample)];
}

/** What the rules should not have let through: the program, or the case's first premise. */
function derivable(rules: TextFile, { report, holds }: Findings): Task | undefined {
  const isProgram = report.refuted === null;
  const text = isProgram ? report.counterexample : holds[0];
  return text ? { rules, program: { name: "counterexample", text }, subject: isProgram ? "check" : "goal" } : undefined;
}
