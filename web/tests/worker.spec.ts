import { expect, test } from "./playground.ts";

const ENDLESS = "int x; while true do x := 1 - x";

test("Stop ends an endless run, and the engine starts again with no request", async ({ playground, page, context }) => {
  const requests: string[] = [];
  context.on("request", (request) => requests.push(request.url()));
  await context.setOffline(true);
  await playground.tab("Hunt");
  await page.getByLabel("Duration").selectOption("120");
  await playground.press("Hunt");
  await playground.press("Stop");
  await expect(playground.refusal).toHaveText("Stopped.");

  await playground.pick("MiniC snippets");
  await playground.write("Program", "int x; putInt(7); x = 0; while (true) x = x + 1;");
  await playground.tab("Run");
  await expect(playground.panel).toContainText("steps so far");
  await playground.press("Stop");
  await expect(page.getByLabel("Output")).toContainText("7");
  await playground.write("Program", "putInt(42);");
  await expect(page.getByLabel("Output")).toContainText("42");
  expect(requests.filter((address) => !/^(blob|data):/.test(address))).toEqual([]);
});

test("the answer to an earlier text never replaces a later one's", async ({ playground, page }) => {
  await playground.pick("Deduction with lists");
  await playground.write("Program", "ε ⊢ p ∨ (p → ⊥)");
  await playground.write("Program", "ε ⊢ later → later");
  await playground.settled();
  await expect(playground.proof).toContainText("later");
  // The editors' worker was given the endless search too.
  await playground.write("Program", "ε ⊢ →");
  await expect(playground.problems).not.toBeEmpty();
  await expect(page.locator("#stop")).toBeHidden();
});

test("an endless evaluation and endless output meet a limit", async ({ playground, page }) => {
  await playground.write("Program", ENDLESS);
  await page.getByLabel("Derive").selectOption("evaluation");
  await expect(playground.refusal).toContainText("out of fuel after 50,000 steps");
  await playground.pick("MiniC snippets");
  await playground.write("Program", "int x; x = 0; while (true) { x = x + 1; putInt(x); }");
  await playground.tab("Run");
  await expect(playground.panel).toContainText("the output has passed 100,000 bytes");
});

test("a very deep program gets a proof or a message, and the next one works", async ({ playground }) => {
  const nested = (depth: number) => `bool b; b := ${"!".repeat(depth)}true`;
  await playground.write("Program", nested(500));
  await expect(playground.proof).toContainText("T-Not");
  await playground.write("Program", nested(300_000));
  await expect(playground.refusal).not.toBeEmpty();
  await playground.write("Program", "int after; skip");
  await expect(playground.proof).toContainText("after");
});

test("a crash of the engine is reported, and the next request works", async ({ playground, page }) => {
  // No input is known to panic, so each worker is made to send one request that breaks the protocol.
  await page.evaluate(() => {
    // eslint-disable-next-line @typescript-eslint/unbound-method
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request: unknown) {
      post.call(this, JSON.stringify(request).includes("crash") ? { kind: "none", parameters: null } : request);
    };
  });
  await playground.write("Program", "int crash; skip");
  await expect(playground.problems).toContainText("This is a bug in twhile, which panicked");
  await playground.write("Program", "int after; skip");
  await expect(playground.proof).toContainText("after");
  await expect(playground.problems).not.toContainText("bug");
});
