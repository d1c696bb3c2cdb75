// Compiles the engine with a Cargo profile, `release` or `dev`, and puts it where the page imports it from.

import { execFileSync } from "node:child_process";
import { createReadStream, createWriteStream, mkdirSync } from "node:fs";
import process from "node:process";
import { pipeline } from "node:stream/promises";

import lzma from "lzma-native";

const profile = process.argv[2] ?? "release";
execFileSync("cargo", ["build", "--profile", profile, "--target-dir", "target"], { cwd: "engine", stdio: "inherit" });

// The page unpacks it, since hosts may not compress WebAssembly at all, and gzip would leave it a third larger.
mkdirSync("engine/pkg", { recursive: true });
await pipeline(
  createReadStream(`engine/target/wasm32-unknown-unknown/${profile === "dev" ? "debug" : profile}/engine.wasm`),
  lzma.createCompressor({ preset: profile === "dev" ? 0 : 6, check: "CHECK_CRC32" }),
  createWriteStream("engine/pkg/engine.wasm.xz"),
);
