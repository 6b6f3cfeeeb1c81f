#!/usr/bin/env node
import module from "node:module";

// Node 22 and later can keep compiled code between starts.
(module as { enableCompileCache?: () => void }).enableCompileCache?.();

const { runProgram } = await import("./program.ts");
await runProgram(process.argv.slice(2));
