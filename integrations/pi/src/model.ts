/** Lends Pi's selected model to one command, as an OpenAI-compatible server on loopback. */

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { isRetryableAssistantError } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

type Model = NonNullable<ExtensionContext["model"]>;
type Question = { messages: { content: string }[]; response_format?: unknown };
type Reply = [status: number, body: { error?: string; choices?: object[]; usage?: object }];

/** The status for a failure of the model that trying again would not mend. */
const REFUSED = 424;

/**
 * Run `work` with the variables that lead `repoplan` to the model.
 * A second `pi` process would know neither the providers of extensions nor a key from the command line.
 */
export async function withModel<T>(
  ctx: ExtensionContext,
  work: (variables: Record<string, string>) => Promise<T>,
): Promise<T> {
  const model = ctx.model;
  if (!model) throw new Error("Pi has no model selected. Choose one with /model.");
  const key = randomUUID();
  let refusal: string | undefined;
  const server = createServer(async (request, response) => {
    const gone = new AbortController();
    response.on("close", () => gone.abort());
    const [status, body]: Reply =
      request.headers.authorization === `Bearer ${key}`
        ? await json(request)
            .then((question) => answer(ctx, model, question as Question, gone.signal))
            .catch((error) => [REFUSED, { error: String(error) }] as Reply)
        : [401, { error: "Wrong key." }];
    if (status === REFUSED) refusal = body.error;
    response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    return await work({
      REPOPLAN_LLM_PROVIDER: "openai",
      REPOPLAN_LLM_MODEL: `${model.provider}/${model.id}`,
      REPOPLAN_LLM_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
      REPOPLAN_LLM_API_KEY: key,
    });
  } catch (error) {
    // The command's own advice is about its `llm` settings, which have no say here.
    throw refusal ? new Error(`${model.id} failed: ${refusal}\nSee to /login, or choose another /model.`) : error;
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

async function answer(ctx: ExtensionContext, model: Model, question: Question, signal: AbortSignal): Promise<Reply> {
  // Pi has no JSON mode common to its providers. Told so, the command puts the schema into the prompt.
  if (question.response_format) return [400, { error: "response_format is not supported." }];
  const [system, user] = question.messages;
  const messages = [{ role: "user" as const, content: user.content, timestamp: Date.now() }];
  const reply = await ctx.modelRegistry
    .streamSimple(model, { systemPrompt: system.content, messages }, { signal })
    .result();
  if (reply.stopReason === "error" || reply.stopReason === "aborted") {
    return [isRetryableAssistantError(reply) ? 503 : REFUSED, { error: reply.errorMessage }];
  }
  const choice = { message: { content: reply.content }, finish_reason: reply.stopReason };
  const { input, cacheRead, cacheWrite, output } = reply.usage;
  const usage = { prompt_tokens: input + cacheRead + cacheWrite, completion_tokens: output };
  return [200, { choices: [choice], usage }];
}
