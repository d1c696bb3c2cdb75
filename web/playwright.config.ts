import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

const port = Number(process.env.PORT ?? 4173);

export default defineConfig({
  workers: 1,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 60_000 },
  projects: [
    { name: "tests", testMatch: "*.spec.ts" },
    { name: "picture", testMatch: "*.picture.ts" },
    { name: "bench", testMatch: "*.bench.ts" },
  ],
  testDir: "tests",
  use: {
    // Not the root, since the site must work from any folder.
    baseURL: `http://127.0.0.1:${port}/course/playground/`,
    actionTimeout: 60_000,
    viewport: { width: 1280, height: 800 },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim() },
  },
  webServer: {
    command: `vite preview --host 127.0.0.1 --port ${port} --strictPort --base /course/playground/`,
    port,
  },
});
