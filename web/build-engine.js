// Compiles the engine with a Cargo profile, `release` or `dev`, and puts it where the page imports it from.

import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import process from "node:process";

const profile = process.argv[2] ?? "release";
execFileSync("cargo", ["build", "--profile", profile, "--target-dir", "target"], { cwd: "engine", stdio: "inherit" });
const folder = profile === "dev" ? "debug" : profile;
cpSync(`engine/target/wasm32-unknown-unknown/${folder}/engine.wasm`, "engine/pkg/engine.wasm");
