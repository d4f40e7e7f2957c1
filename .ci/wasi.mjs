#!/usr/bin/env node
// Cargo's runner for wasm32-wasip1: runs a module under Node, with its arguments and no files.

import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const NOT_SUPPORTED = 58;

const args = process.argv.slice(2);
const module = await WebAssembly.compile(readFileSync(args[0]));
const wasi = new WASI({ version: "preview1", args, returnOnExit: true });

// Debian's wasi-libc, which a standard library built from source links to, has no pthreads. With
// one thread, its locks and attributes have nothing to do.
const env = {};
for (const { module: from, name } of WebAssembly.Module.imports(module)) {
  if (from === "env" && name.startsWith("pthread_")) {
    env[name] = () => (name === "pthread_create" ? NOT_SUPPORTED : 0);
  }
}

const imports = { wasi_snapshot_preview1: wasi.wasiImport, env };
process.exitCode = wasi.start(await WebAssembly.instantiate(module, imports));
