import { expect, test } from "./playground.ts";
import { compressedSize, MOST_BYTES } from "./size.ts";

test("the first load is under 1.2 MB", () => {
  expect(compressedSize()).toBeLessThan(MOST_BYTES);
});

test("the keyboard reaches every part, and no editor traps Tab", async ({ playground, page }) => {
  await playground.editor("Program").focus();
  await page.keyboard.press("Tab");
  await expect(page.getByLabel("Derive")).toBeFocused();
  await page.keyboard.press("Tab");
  await expect(page.getByRole("tab", { name: "Proof" })).toBeFocused();
  await page.keyboard.press("End");
  await expect(playground.panel).toContainText("Tests the rules");
  await page.keyboard.press("ArrowRight");
  await expect(playground.proof).toBeVisible();
  await expect(async () => {
    await page.keyboard.press("Tab");
    await expect(playground.proof).toBeFocused({ timeout: 1 });
  }).toPass({ intervals: [0] });
  await page.keyboard.press("j");
  await expect(playground.proof.locator(".tw-selected")).toHaveAttribute("data-line", "1");
});

test("no mode is wider than a phone", async ({ playground, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await playground.pick("Featherweight Java");
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    await playground.settled();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  }
});

test("the page is light or dark as the system is, or as was chosen", async ({ playground, page }) => {
  const [light, dark] = ["rgb(255, 255, 255)", "rgb(22, 24, 29)"];
  await expect(page.locator("body")).toHaveCSS("background-color", light);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("body")).toHaveCSS("background-color", dark);
  await playground.press("Light or dark");
  await page.reload();
  await expect(page.locator(".tw-viewer")).toHaveCSS("background-color", light);
});
