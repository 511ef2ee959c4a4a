// One client for each surface, so that a benchmark can do the same things on all of them.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { shownText, type FakeSlack, type Message } from '#test/slack/server';
import { post } from '#test/mcp/agent';
import { check } from './measure.ts';
import { Result, type System } from './system.ts';

const POLL_MS = 2;
const SLACK_TIMEOUT_MS = 120_000;

interface Fixture {
  system: System;
  slack: FakeSlack;
}

/** Each method gives all the text that its user is shown. A method is absent where the surface lacks the feature. */
export interface SurfaceClient {
  ask: (text: string) => Promise<string>;
  run?: (code: string) => Promise<string>;
  /** Asks for a change and approves it. */
  change?: (text: string) => Promise<string>;
  pastChanges?: () => Promise<string>;
  auditEvents?: (logql: string) => Promise<string>;
}

export async function createClients(fixture: Fixture): Promise<Record<string, SurfaceClient>> {
  return {
    http: http(fixture),
    cli: cli(fixture),
    mcp: await mcp(fixture),
    console: await webConsole(fixture),
    slack: slack(fixture),
  };
}

const Text = z.object({ text: z.string() });

function http({ system }: Fixture): SurfaceClient {
  return {
    ask: async (text) => Text.parse(await system.ask(text)).text,
    run: async (code) => Text.parse(await system.run(code)).text,
    change: async (text) => Text.parse((await system.decide(Result.parse(await system.ask(text)))).body).text,
    pastChanges: async () => JSON.stringify((await system.http('GET', '/v1/approvals')).body),
  };
}

function cli({ system }: Fixture): SurfaceClient {
  const printed = async (args: string[], input?: string): Promise<string> => (await system.cli(args, input)).stdout;
  return {
    ask: (text) => printed(['ask', text]),
    run: (code) => printed(['run', '-'], code),
    async change(text) {
      const { approval } = Result.parse(JSON.parse(await printed(['ask', '--json', text])));
      return printed(['approvals', 'approve', approval?.id ?? '']);
    },
    pastChanges: () => printed(['approvals', 'list']),
    auditEvents: (logql) => printed(['audit', 'query', logql]),
  };
}

async function mcp({ system }: Fixture): Promise<SurfaceClient> {
  const key = z.string().parse(await system.createKey('agent', { sources: ['docs'] }));
  const call = async (tool: string, args: object): Promise<string> =>
    JSON.stringify((await post(system.url, key, tool, { ...args, idempotencyKey: randomUUID() })).view);
  return { ask: (text) => call('ask', { text }), run: (code) => call('execute', { code }) };
}

const ReplyView = z.looseObject({
  sequence: z.number(),
  stage: z.string(),
  change: z.looseObject({ cards: z.array(z.looseObject({ id: z.string() })) }).optional(),
});

/** The calls that the page makes. A browser's drawing is not timed. */
async function webConsole({ system }: Fixture): Promise<SurfaceClient> {
  let token = system.adminKey;
  async function call(path: string, body?: object): Promise<unknown> {
    const response = await fetch(`${system.url}/console/api${path}`, {
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    check(response.ok, `the console answered ${path} with ${response.status}`);
    return response.status === 204 ? undefined : response.json();
  }
  ({ token } = z.object({ token: z.string() }).parse(await call('/session', {})));

  async function ask(text: string): Promise<z.infer<typeof ReplyView>> {
    const { id } = z.object({ id: z.string() }).parse(await call('/questions', { text, conversation: randomUUID() }));
    for (let after = -1; ;) {
      const view = ReplyView.optional().parse(await call(`/replies/${id}?after=${after}`));
      if (view && view.stage !== 'working') return view;
      after = view?.sequence ?? after;
    }
  }
  return {
    ask: async (text) => JSON.stringify(await ask(text)),
    async change(text) {
      const [card] = (await ask(text)).change?.cards ?? [];
      return Text.parse(await call(`/approvals/${card?.id}`, { decision: 'approve' })).text;
    },
    pastChanges: async () => JSON.stringify(await call('/changes/past')),
    async auditEvents(query) {
      const [from = '', to = ''] = [Date.now() - 3_600_000, Date.now()].map((ms) => new Date(ms).toISOString());
      const search = new URLSearchParams({ query, from, to, limit: '100' });
      return JSON.stringify(await call(`/audit/events?${search.toString()}`));
    },
  };
}

function slack({ slack: workspace }: Fixture): SurfaceClient {
  return {
    ask: async (text) => answerTo(workspace, await workspace.say(`@opsgate ${text}`)),
    async change(text) {
      const question = await workspace.say(`@opsgate ${text}`);
      const card = await waitFor(() =>
        workspace.replies(question).find((each) => workspace.buttons(each).includes('Approve')),
      );
      await workspace.click(card, 'Approve');
      await waitFor(() => workspace.buttons(card).includes('Undo') || undefined);
      return shownText(card);
    },
  };
}

/** Waits for the answer in a thread. A long table comes as an attached file, whose text is included. */
export async function answerTo(workspace: FakeSlack, question: Message): Promise<string> {
  const text = await waitFor(() => workspace.texts(question).find((shown) => !shown.startsWith('⏳')));
  const file = /First \d+ of/.test(text) && (await waitFor(() => workspace.files(question)[0]));
  return file ? `${text}\n${file.content}` : text;
}

async function waitFor<Value>(find: () => Value | undefined): Promise<Value> {
  for (const started = Date.now(); ; await sleep(POLL_MS)) {
    const found = find();
    if (found !== undefined) return found;
    check(Date.now() - started < SLACK_TIMEOUT_MS, 'Slack was never shown it');
  }
}
