import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTokenizer } from '#libs/privacy';
import { connectRedis } from '#libs/runtime';
import { reasoningModel, startFakeModel, type ScriptedReply } from '#test/fake-model';
import { silentLog, startRedis } from '#test/servers';
import { createModels, type CompletionRequest } from './models.ts';
import { readModelSettings } from './settings.ts';

const server = await startRedis();
const redis = connectRedis(server.url, silentLog);
const tokenizer = createTokenizer(Buffer.alloc(32), 'thread', ['swordfish']);

beforeEach(() => redis.flushall());
afterAll(async () => {
  redis.disconnect();
  await server.stop();
});

/** Gives the replies in turn, and the last one from then on. */
async function serve(...replies: (string | ScriptedReply)[]) {
  const model = await startFakeModel(() => (replies.length > 1 ? replies.shift()! : replies[0]!));
  onTestFinished(() => model.close());
  return model;
}

function connect({ url }: { url: string }, env = {}, dailyTokens = 300_000) {
  const models = createModels({
    settings: readModelSettings({ LLM_BASE_URL: url, LLM_MODEL: 'big', ...env })!,
    redis,
    budget: { dailyTokens, monthlyTokens: 6_000_000, percentPerPerson: 100, maxExtraTokens: 0 },
    timezone: 'UTC',
    announce: async () => {},
    log: silentLog,
    firstRetryMs: 1,
    now: () => Date.parse('2027-01-15'),
  });
  const messages = [{ role: 'user' as const, content: 'Hi' }];
  return (request: Partial<CompletionRequest> = {}) =>
    models.complete({
      purpose: 'answer',
      person: 'ann',
      system: 'Rules',
      messages,
      tokenizer,
      maxTokens: 100,
      seed: 'a',
      ...request,
    });
}

const spent = async () => Number(await redis.hget('budget:2027-01-15', 'spent'));
const textReply = (content: string) => ({ messages: [{ role: 'user' as const, content }] });

describe('what is sent', () => {
  test('messages are tokenized, the system text loses only secrets, and the reply keeps its tokens', async () => {
    const token = tokenizer.tokenize('alice@example.com');
    const model = await serve({ text: `Found ${token}`, usage: { total_tokens: 42 } });
    const completion = await connect(model)({
      system: 'Such as 192.0.2.1 or swordfish',
      ...textReply('alice@example.com password=hunter2'),
    });
    const sent = textReply(`${token} password=[SECRET]`).messages;
    expect(completion).toEqual({ text: `Found ${token}`, tokens: 42, model: 'big', sent });
    expect(model.requests[0]?.messages).toEqual([
      { role: 'system', content: 'Such as 192.0.2.1 or [SECRET]' },
      ...sent,
    ]);
    expect(await spent()).toBe(42);
  });

  test('the purpose picks the model, and the seed follows its text', async () => {
    const model = await serve('ok');
    const complete = connect(model, { LLM_CLASSIFIER_MODEL: 'small', LLM_API_KEY: 'key', LLM_HEADERS: 'x-team: ops' });
    for (const request of [{}, { purpose: 'classify' as const }, { seed: 'b' }]) await complete(request);
    const [first, second, third] = model.requests;
    expect(first).toMatchObject({ max_tokens: 100, headers: { authorization: 'Bearer key', 'x-team': 'ops' } });
    expect(second).toMatchObject({ model: 'small', seed: first?.seed });
    expect(third?.seed).not.toBe(first?.seed);
  });

  test('nothing from an OPENAI_ variable is sent', async () => {
    for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID']) vi.stubEnv(`OPENAI_${name}`, 'stray');
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'x-key: stray');
    onTestFinished(() => void vi.unstubAllEnvs());
    const model = await serve('ok');
    await connect(model)();
    expect(JSON.stringify(model.requests[0]?.headers)).not.toMatch(/stray|authorization/);
  });

  test('refused parameters are dropped or renamed, and that is remembered', async () => {
    const model = await serve(
      { status: 400, body: [{ error: { message: 'Unknown name "seed": Cannot find field.' } }] },
      { status: 400, text: "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead." },
      { status: 400, body: { errors: [{ message: '`temperature` is deprecated for this model.' }] } },
      'ok',
    );
    const complete = connect(model);
    await complete();
    await complete();
    expect(model.requests).toHaveLength(5);
    expect(Object.keys(model.requests[4]!)).toEqual(['model', 'messages', 'max_completion_tokens', 'headers']);
  });

  test.each([
    [{ LLM_MODEL: 'gemini-2.5-flash' }, { temperature: 0.1 }],
    [{ LLM_MODEL: 'google/gemini-3.1-pro' }, {}],
    [{ LLM_MODEL: 'gemini-flash-latest' }, {}],
    [
      { LLM_MODEL: 'gemini-3-pro', LLM_TEMPERATURE: '0', LLM_REASONING_EFFORT: 'low' },
      { temperature: 0, reasoning_effort: 'low' },
    ],
  ])('%j sends %j', async (env, expected) => {
    const model = await serve('ok');
    await connect(model, env)();
    const { temperature, reasoning_effort } = model.requests[0]!;
    expect({ temperature, reasoning_effort }).toEqual(expected);
  });

  test('what a model refuses is remembered though the call then fails', async () => {
    const model = await serve({ status: 400, text: 'Unrecognized argument: reasoning_effort' }, { status: 402 }, 'ok');
    const complete = connect(model, { LLM_REASONING_EFFORT: 'low' });
    await expect(complete()).rejects.toMatchObject({ code: 'model_no_credit' });
    await complete();
    expect(model.requests.map(({ reasoning_effort }) => reasoning_effort)).toEqual(['low', undefined, undefined]);
  });

  test('nothing is sent past the budget or the size limit', async () => {
    const model = await serve('ok');
    await expect(connect(model)(textReply('word '.repeat(70_000)))).rejects.toMatchObject({ code: 'model_too_long' });
    await expect(connect(model, { LLM_FALLBACK_MODEL: 'other' }, 50)()).rejects.toMatchObject({ code: 'budget_spent' });
    expect(model.requests).toEqual([]);
  });
});

describe('what comes back', () => {
  test.each([
    ['<think>a draft</think>\nok', 'ok'],
    [[{ type: 'thinking' }, { type: 'text', text: 'ok' }], 'ok'],
    [{ intent: 'read' }, '{"intent":"read"}'],
    [42, '42'],
  ])('content %j is read as %j', async (content, text) => {
    expect(await connect(await serve({ text: content }))()).toMatchObject({ text });
  });

  test.each([
    [{ prompt_tokens: 10, completion_tokens: 5, total_tokens: 90 }, 90],
    [{ prompt_tokens: 10, completion_tokens: 5 }, 15],
    [{ prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 }, 4],
    [null, 4],
  ])('usage %j is charged as %i', async (usage, tokens) => {
    expect(await connect(await serve({ text: 'ok', usage }))()).toMatchObject({ tokens });
  });

  test('a cut-off reply is charged and withheld', async () => {
    const model = await serve({ text: '```js\nreturn 1\n```', finish_reason: 'length', usage: { total_tokens: 130 } });
    await expect(connect(model, { LLM_FALLBACK_MODEL: 'other' })()).rejects.toMatchObject({
      code: 'model_cut_off',
      tokens: 130,
    });
    expect(await spent()).toBe(130);
  });

  test('a model that thinks past the limit is given room, once and from then on', async () => {
    const cut = { text: '<think>Well', finish_reason: 'length', usage: { total_tokens: 110 } };
    const model = await serve(cut, { text: 'ok', usage: { total_tokens: 500 } }, cut);
    const complete = connect(model);
    expect(await complete()).toMatchObject({ text: 'ok', tokens: 610 });
    await expect(complete()).rejects.toMatchObject({ code: 'model_cut_off' });
    expect(model.requests.map(({ max_tokens }) => max_tokens)).toEqual([100, 4196, 4196]);
  });

  test('a model that makes an error of thinking past the limit is given room too, as much as is set', async () => {
    const model = await startFakeModel(reasoningModel(5_000, 'ok'));
    onTestFinished(() => model.close());
    await expect(connect(model)()).rejects.toMatchObject({
      code: 'model_cut_off',
      message: expect.stringContaining('LLM_THINKING_TOKENS'),
    });
    const complete = connect(model, { LLM_THINKING_TOKENS: '8000' });
    expect(await complete()).toMatchObject({ text: 'ok' });
    const before = model.requests.length;
    await complete();
    expect(model.requests.slice(before)).toMatchObject([{ max_completion_tokens: 8_100 }]);
  });

  test.each([{ finish_reason: 'length' }, { finish_reason: 'length', message: { content: '' } }])(
    'a limit that is reached with nothing written went on thinking: %j',
    async (choice) => {
      expect(await connect(await serve({ body: { choices: [choice] } }, 'ok'))()).toMatchObject({ text: 'ok' });
    },
  );

  test.each([2_048, 4_095, 8_192, 8_194, 10_000, 32_768])(
    'an answer to a prompt that was silently cut to %i tokens is not used',
    async (prompt_tokens) => {
      const model = await serve({ text: 'ok', usage: { prompt_tokens, completion_tokens: 1 } });
      await expect(connect(model)(textReply('word '.repeat(30_000)))).rejects.toMatchObject({ code: 'model_too_long' });
    },
  );

  test('a whole prompt that happens to be as long as a context is answered', async () => {
    const counting = (prompt_tokens: number) => ({ text: 'ok', usage: { prompt_tokens, completion_tokens: 1 } });
    const model = await serve(counting(8_192), counting(8_209));
    expect(await connect(model)(textReply('word '.repeat(8000)))).toMatchObject({ text: 'ok', tokens: 16_403 });
  });
});

describe('failures', () => {
  test.each<[ScriptedReply, string, number]>([
    [{ status: 401, text: 'Incorrect API key: swordfish' }, 'model_bad_key', 1],
    [{ status: 400, body: [{ error: { message: 'API key not valid.' } }] }, 'model_bad_key', 1],
    [{ status: 404 }, 'model_unknown', 1],
    [{ status: 400, body: { errors: [{ code: 5007, message: 'No such model' }] } }, 'model_unknown', 1],
    [{ status: 410, body: { errors: [{ code: 5028 }] } }, 'model_retired', 1],
    [{ status: 400, text: "max_tokens is too large for the model's context length" }, 'model_too_long', 1],
    [{ status: 400, text: 'max_tokens is too large: this model supports at most 50' }, 'model_rejected', 1],
    [{ status: 429, body: { error: { code: 'insufficient_quota' } } }, 'model_no_credit', 1],
    [{ status: 429, headers: { 'retry-after': '60' } }, 'model_rate_limited', 1],
    [{ status: 503 }, 'model_unavailable', 3],
    [{ status: 307, headers: { location: '/v1/chat/completions' } }, 'model_bad_reply', 1],
    [{ body: '<html>' }, 'model_bad_reply', 1],
    [{ body: { choices: [] } }, 'model_bad_reply', 1],
    [{ body: { choices: [{}] } }, 'model_bad_reply', 1],
    [{ body: { choices: [{ finish_reason: 'content_filter: PROHIBITED_CONTENT' }] } }, 'model_no_answer', 1],
    [{ status: 400, body: { error: { code: 'content_filter', param: 'prompt' } } }, 'model_no_answer', 1],
    [{ status: 400, body: { error: { code: 'invalid_prompt' } } }, 'model_no_answer', 1],
    [{ status: 400, text: 'Input tokens exceed the configured limit of 272000 tokens.' }, 'model_too_long', 1],
    [{ status: 400, text: 'The input token count (140000) exceeds the maximum.' }, 'model_too_long', 1],
    [{ status: 400, text: 'Input is too long for this model.' }, 'model_too_long', 1],
    [{ status: 400, text: 'The prompt was stopped by a content management policy.' }, 'model_no_answer', 1],
    [{ text: 'Half', finish_reason: 'RECITATION' }, 'model_no_answer', 1],
    [{ text: 'Half', finish_reason: 'guardrail_intervened' }, 'model_no_answer', 1],
    [{ text: 'Half', finish_reason: 'model_context_window_exceeded' }, 'model_cut_off', 1],
    [{ text: 'Half', finish_reason: 'insufficient_system_resource' }, 'model_cut_off', 1],
    [{ text: null }, 'model_no_answer', 1],
    [{ text: 'Half', finish_reason: 'content_filter' }, 'model_no_answer', 1],
  ])('%j is %s after %i requests', async (reply, code, requests) => {
    const model = await serve(reply);
    const error = await connect(model)().catch((thrown: unknown) => thrown);
    expect(error).toMatchObject({ code, retryable: false, message: expect.not.stringContaining('swordfish') });
    expect(model.requests).toHaveLength(requests);
  });

  test('a passing fault is retried, and charged once', async () => {
    const model = await serve({ status: 429 }, { text: 'ok', usage: { total_tokens: 7 } });
    await connect(model)();
    expect(await spent()).toBe(7);
  });

  test('an endpoint that is down costs nothing', async () => {
    const model = await serve('ok');
    await model.close();
    await expect(connect(model)()).rejects.toMatchObject({ code: 'model_unreachable' });
    expect([await spent(), await redis.zcard('budget:holds')]).toEqual([0, 0]);
  });

  test('a timeout is not retried, and is charged in full', async () => {
    const model = await serve({ delayMs: 600_000 });
    await expect(connect(model, { LLM_TIMEOUT_SECONDS: '0.2' })()).rejects.toMatchObject({
      code: 'model_timeout',
      tokens: 103,
    });
    expect(await spent()).toBe(103);
  });

  test("the caller's deadline is a timeout; its cancellation is passed on", async () => {
    const complete = connect(await serve({ delayMs: 600_000 }));
    await expect(complete({ signal: AbortSignal.timeout(100) })).rejects.toMatchObject({ code: 'model_timeout' });
    await expect(complete({ signal: AbortSignal.abort(new Error('draining')) })).rejects.toThrow('draining');
  });

  test("the fallback answers without the primary's key; when it fails too, the primary's fault is told", async () => {
    const fallback = await serve('ok', { status: 404 });
    const env = { LLM_API_KEY: 'key', LLM_FALLBACK_BASE_URL: fallback.url, LLM_FALLBACK_MODEL: 'other' };
    const complete = connect(await serve({ status: 410 }), env);
    expect(await complete()).toMatchObject({ text: 'ok', model: 'other' });
    expect(fallback.requests[0]?.headers.authorization).toBeUndefined();
    await expect(complete()).rejects.toMatchObject({ code: 'model_retired' });
  });
});
