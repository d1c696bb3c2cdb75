// Compiles the engine with a Cargo profile, `release` or `dev`, and packs it with the rule files and examples.
//
// The pack is a line of JSON, which has those files by path, and then the engine. The page unpacks it, since hosts may
// not compress WebAssembly at all. The engine holds the shipped rules too, so in one pack they cost nothing more.

import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import process from "node:process";

import lzma from "lzma-native";

const profile = process.argv[2] ?? "release";
execFileSync("cargo", ["build", "--profile", profile, "--target-dir", "target"], { cwd: "engine", stdio: "inherit" });
const engine = readFileSync(
  `engine/target/wasm32-unknown-unknown/${profile === "dev" ? "debug" : profile}/engine.wasm`,
);

/** @type {(folder: string) => string[]} */
const pathsIn = (folder) =>
  readdirSync(`../${folder}`)
    .map((name) => `${folder}/${name}`)
    .flatMap((path) => (statSync(`../${path}`).isDirectory() ? pathsIn(path) : path));
const paths = ["rules", "examples"].flatMap(pathsIn).filter((path) => !/\.(rs|h|md)$/.test(path));
const files = Object.fromEntries(paths.sort().map((path) => [path, readFileSync(`../${path}`, "utf8")]));

const pack = Buffer.concat([Buffer.from(`${JSON.stringify(files)}\n`), engine]);
mkdirSync("engine/pkg", { recursive: true });
lzma.compress(pack, { preset: profile === "dev" ? 0 : 6, check: "CHECK_CRC32" }, (packed) => {
  writeFileSync("engine/pkg/engine.xz", packed);
});
