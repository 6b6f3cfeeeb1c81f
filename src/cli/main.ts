import { forbidTracing } from "../run/tracing.ts";
import { runProgram } from "./program.ts";

forbidTracing();
void runProgram(process.argv.slice(2));
