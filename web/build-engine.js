// Compiles the engine with a Cargo profile, `release` or `dev`, and packs it with the rule files and examples.
//
// The pack is a line of JSON with each file's path and length, the files, and then the engine. The page unpacks it,
// since hosts may not compress WebAssembly at all. The engine holds the shipped rules too, so as the same bytes in one
// pack they cost nothing more.

import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { createWriteStream, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import process from "node:process";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";

import lzma from "lzma-native";

// liblzma's constants for its best compression.
const [MODE_NORMAL, MATCH_FINDER_BT4] = [2, 0x14];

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
const files = paths.sort().map((path) => ({ path, bytes: readFileSync(`../${path}`) }));
const lengths = files.map(({ path, bytes }) => [path, bytes.length]);

const pack = Buffer.concat([Buffer.from(`${JSON.stringify(lengths)}\n`), ...files.map(({ bytes }) => bytes), engine]);
mkdirSync("engine/pkg", { recursive: true });
// WebAssembly is not aligned, so a byte's position says nothing of it, and the byte before says more.
const options = { dictSize: 1 << 23, pb: 0, lc: 4, niceLen: 273, mode: MODE_NORMAL, mf: MATCH_FINDER_BT4 };
const filters = [{ id: "LZMA_FILTER_LZMA2", options: profile === "dev" ? { preset: 0 } : options }];
const encoder = lzma.createStream("streamEncoder", /** @type {lzma.LzmaOptions} */ ({ filters, check: "CHECK_CRC32" }));
await pipeline(Readable.from(pack), encoder, createWriteStream("engine/pkg/engine.xz"));
