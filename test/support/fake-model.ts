// A stand-in for a model's endpoint. Tests of a whole system use it through scripted-model.ts.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';

/** What the strictest providers insist on: known fields, plain text, a limit, and a seed above zero. */
const ChatRequest = z
  .strictObject({
    model: z.string().min(1),
    messages: z.array(z.strictObject({ role: z.enum(['system', 'user', 'assistant']), content: z.string().min(1) })),
    max_tokens: z.int().positive().optional(),
    max_completion_tokens: z.int().positive().optional(),
    temperature: z.number().min(0).max(2).optional(),
    reasoning_effort: z.enum(['none', 'minimal', 'low', 'medium', 'high']).optional(),
    seed: z.int().min(1).max(9_999_999_999).optional(),
  })
  .refine((body) => 'max_tokens' in body !== 'max_completion_tokens' in body, 'Give exactly one token limit')
  .refine(({ messages }) => messages.at(-1)?.role === 'user', "The last message must be the user's");

export type ModelRequest = z.infer<typeof ChatRequest> & { headers: IncomingHttpHeaders };

export interface ScriptedReply {
  /** The reply's content, or the error's message when `status` is not 200. */
  text?: unknown;
  status?: number;
  finish_reason?: string;
  /** `null` leaves it out. By default, a token is four characters. */
  usage?: object | null;
  delayMs?: number;
  headers?: Record<string, string>;
  /** Sent in place of the usual body. */
  body?: unknown;
}

type Script = (request: ModelRequest) => string | ScriptedReply | Promise<string | ScriptedReply>;

/** Answers as OpenAI's reasoning models do, after thinking for this many tokens. */
export function reasoningModel(thinkingTokens: number, text: string): Script {
  return ({ max_completion_tokens: limit, temperature = 1 }) => {
    const refusal = (message: string): ScriptedReply => ({ status: 400, text: message });
    if (limit === undefined)
      return refusal("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    if (temperature !== 1) return refusal(`Unsupported value: 'temperature' does not support ${temperature}.`);
    return limit > thinkingTokens
      ? text
      : refusal('Could not finish the message because max_tokens or model output limit was reached.');
  };
}

export interface FakeModel {
  /** For LLM_BASE_URL. */
  url: string;
  requests: ModelRequest[];
  close(): Promise<void>;
}

/** A chat-completions server on loopback. Its replies are scripted, so it tests plumbing and never a model. */
export async function startFakeModel(reply: Script): Promise<FakeModel> {
  const requests: ModelRequest[] = [];

  async function answer(incoming: IncomingMessage): Promise<ScriptedReply> {
    if (incoming.method !== 'POST' || incoming.url !== '/v1/chat/completions')
      return { status: 404, text: 'Not found' };
    if (incoming.headers['content-type'] !== 'application/json') return { status: 415, text: 'Send JSON' };
    const { data, error } = ChatRequest.safeParse(await json(incoming));
    if (error) return { status: 400, text: z.prettifyError(error) };

    const request = { ...data, headers: incoming.headers };
    requests.push(request);
    const scripted = await reply(request);
    const script = typeof scripted === 'string' ? { text: scripted } : scripted;
    if (script.delayMs) await sleep(script.delayMs, undefined, { ref: false });
    return (script.status ?? 200) === 200 ? { body: completionOf(request, script), ...script } : script;
  }

  const server = createServer((incoming, response) => {
    void answer(incoming)
      .catch((error: unknown): ScriptedReply => ({ status: 500, text: String(error) }))
      .then(({ status = 200, headers, text = 'Scripted failure', body = { error: { message: text } } }) => {
        response.writeHead(status, { 'content-type': 'application/json', ...headers });
        response.end(typeof body === 'string' ? body : JSON.stringify(body));
      });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function completionOf({ model, messages }: ModelRequest, { text = '', finish_reason = 'stop', usage }: ScriptedReply) {
  const prompt_tokens = Math.ceil(messages.map(({ content }) => content).join('').length / 4);
  const completion_tokens = Math.ceil(JSON.stringify(text).length / 4);
  const counted = { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens };
  return {
    id: 'chatcmpl-scripted',
    object: 'chat.completion',
    model,
    choices: [{ index: 0, message: { role: 'assistant', content: text }, finish_reason }],
    ...(usage !== null && { usage: usage ?? counted }),
  };
}
