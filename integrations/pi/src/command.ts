/** Runs `repoplan map`, and turns what it prints into an answer or an error. */

import { execFile } from "node:child_process";
import { type ExtensionContext, truncateHead, truncateTail } from "@earendil-works/pi-coding-agent";
import { withModel } from "./model.ts";

const MISSING =
  "The `repoplan` command was not found. Install mkdocs-repoplan (`pip install path/to/mkdocs-repoplan`), " +
  "then start Pi from a shell where `repoplan --version` works.";

/** List what is out of date. Status 1 with a list is an answer, not a failure. */
export function validate(ctx: ExtensionContext, signal?: AbortSignal): Promise<string> {
  return run(["validate"], ctx.cwd, {}, signal);
}

/** Run a subcommand that writes maps, with Pi's model. */
export function write(words: string[], ctx: ExtensionContext, signal?: AbortSignal): Promise<string> {
  return withModel(ctx, (variables) => run(words, ctx.cwd, variables, signal));
}

function run(words: string[], cwd: string, variables: Record<string, string>, signal?: AbortSignal): Promise<string> {
  // `pi.exec` takes no environment, and a key among the arguments would show in the list of processes.
  const options = { cwd, signal, env: { ...process.env, ...variables }, maxBuffer: Infinity };
  return new Promise((resolve, reject) => {
    execFile("repoplan", ["map", ...words], options, (error, stdout, stderr) => {
      const isListing = words.join() === "validate" && error?.code === 1 && stdout.trim();
      if (!error || isListing) {
        const { content, truncated } = truncateHead(stdout.trim(), { maxLines: 200 });
        resolve(truncated ? `${content}\n[...truncated]` : content);
      } else if (error.code === "ENOENT") {
        reject(new Error(MISSING));
      } else if (signal?.aborted) {
        reject(new Error("Cancelled. Finished model calls are kept."));
      } else {
        reject(new Error(truncateTail(`${stderr}${stdout}`.trim(), { maxLines: 20 }).content || error.message));
      }
    });
  });
}
