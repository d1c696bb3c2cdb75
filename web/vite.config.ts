import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the site be served from any folder.
  base: "./",
  build: { target: ["chrome123", "firefox128", "safari17.5"], modulePreload: false, chunkSizeWarningLimit: 1500 },
  // The proof viewer lies outside this folder.
  server: { fs: { allow: [".."] } },
});
