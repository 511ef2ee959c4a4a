// A stand-in for Slack. This file is what tests use, and the others in the folder are its parts.
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import Fastify from 'fastify';
import { parse } from 'yaml';
import { buttonsIn } from './blocks.ts';
import { createEvents, type DeliveryOptions } from './events.ts';
import { listedFile, serveFiles } from './files.ts';
import { createMethods, Refusal, type Args, type Upload } from './methods.ts';
import { asReceived, createWorkspace, kindOf, shownText, SLACK, type Message } from './workspace.ts';

export { signedHeaders } from './events.ts';
export { shownText, SLACK } from './workspace.ts';
export type { DeliveryOptions, Message };

export type Transport = 'socket' | 'http';
export type FakeSlack = Awaited<ReturnType<typeof startFakeSlack>>;

interface Fault {
  /** Answer `ok: false` with this error, or this HTTP status, or 429 with this `Retry-After`. */
  error?: string;
  status?: number;
  retryAfter?: number;
  /** Do the work first, as when only the response is lost. */
  afterEffect?: boolean;
  /** Say nothing for this long before failing. */
  hangMs?: number;
  /** Do the work only when this resolves, as when a call is stuck on its way. Unless there is a `status`, the answer waits too. */
  heldUntil?: Promise<unknown>;
  times?: number;
  when?: (args: Args, method: string) => boolean;
}

/** U0ALICE in C0OPS, unless said otherwise. `in` is any message of the thread to write in. */
type Draft = Partial<Message> & { in?: Message };

interface ClickOptions {
  user?: string;
  /** The click's timestamp. The same one twice is one click, delivered again. */
  at?: string;
  deadlineMs?: number;
}

const SUBSCRIPTIONS = { channel: 'message.channels', group: 'message.groups', im: 'message.im', mpim: 'message.mpim' };
/** Shorter than Slack's, which are none, a minute and five minutes. */
const OWN_MESSAGE_RETRIES = { pausesMs: [0, 2_000, 30_000] };

/** A loopback Slack. The app has the scopes and events of the shipped manifest, and no others. `origin` is where clients reach it, if not at its own address. */
export async function startFakeSlack({ origin }: { origin?: () => string } = {}) {
  const manifest = parse(await readFile(new URL('../../../deploy/slack-manifest.yaml', import.meta.url), 'utf8'));
  const scopes = new Set<string>(manifest.oauth_config.scopes.bot);
  const subscriptions: string[] = manifest.settings.event_subscriptions.bot_events;
  const workspace = createWorkspace();
  const uploads = new Map<string, Upload>();
  const calls: { method: string; args: Args; at: number; error?: string }[] = [];
  const faults: (Fault & { method: string; times: number })[] = [];
  const server = Fastify({ bodyLimit: 50_000_000, forceCloseConnections: true });
  const events = createEvents(server.server);
  const watchers = [(message: Message): unknown => deliver({ ...message }, OWN_MESSAGE_RETRIES)];
  const onPost = (message: Message) => watchers.forEach((watch) => watch(message));
  const onEdit = ({ channel, ...message }: Message) =>
    void deliver(
      { channel, ts: message.ts, text: '', subtype: 'message_changed', message } as Message,
      OWN_MESSAGE_RETRIES,
    );
  const invoke = createMethods({
    workspace,
    scopes,
    uploads,
    origin: () => origin?.() ?? server.listeningOrigin,
    onPost,
    onEdit,
  });

  function answer(method: string, args: Args, token?: string) {
    try {
      return { ok: true, ...invoke(method, args, token) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { ok: false, error: error.message, detail: error.cause };
    }
  }

  server.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  server.post<{ Params: { method: string }; Body?: Buffer }>('/api/:method', async (request, reply) => {
    const { method } = request.params;
    const args = Object.fromEntries(new URLSearchParams(request.body?.toString()));
    const fault = faults.find(
      (each) => [method, '*'].includes(each.method) && each.times > 0 && (each.when?.(args, method) ?? true),
    );
    const token = request.headers.authorization?.replace('Bearer ', '');
    if (token === SLACK.botToken) reply.header('x-oauth-scopes', [...scopes].join());
    const late = fault?.heldUntil?.then(() => answer(method, args, token));
    const result = !fault || fault.afterEffect ? answer(method, args, token) : undefined;
    const error = fault ? (fault.error ?? (fault.retryAfter ? 'ratelimited' : 'internal_error')) : result?.error;
    calls.push({ method, args, at: Date.now(), error });
    if (!fault) return result;
    fault.times--;
    if (late && !fault.status) return late;
    if (fault.hangMs) await sleep(fault.hangMs, undefined, { ref: false });
    if (fault.retryAfter) reply.code(429).header('retry-after', fault.retryAfter);
    if (fault.status) reply.code(fault.status);
    return { ok: false, error };
  });
  server.post<{ Params: { id: string }; Body: Buffer<ArrayBuffer> }>(
    '/upload/:id',
    async ({ params, body, headers }) => {
      const form = await new Response(body, { headers: { 'content-type': headers['content-type']! } }).formData();
      uploads.get(params.id)!.content = Buffer.from(await (form.get('body') as Blob).arrayBuffer());
      return 'OK';
    },
  );
  const downloads = serveFiles(server, workspace, scopes);
  await server.listen({ host: '127.0.0.1', port: 0 });

  /** Sends a message's events under new ids: `message`, and `app_mention` with it. True when all were acknowledged. */
  async function deliver(message: Message, options?: DeliveryOptions) {
    const kind = kindOf(workspace, message.channel) ?? 'channel';
    const isDirect = kind === 'im' || kind === 'mpim';
    const isMention = !isDirect && message.text.includes(`<@${SLACK.botUser}>`) && scopes.has('app_mentions:read');
    const files = message.files?.map((file) => listedFile(file, origin?.() ?? server.listeningOrigin));
    const sent = [
      subscriptions.includes(SUBSCRIPTIONS[kind]) && { ...message, files, type: 'message', channel_type: kind },
      subscriptions.includes('app_mention') && isMention && { ...message, files, type: 'app_mention' },
    ].filter((event) => event !== false);
    const isShared = workspace.channels.get(message.channel)?.isSharedExternally ?? false;
    return (await Promise.all(sent.map((event) => events.emit(event, isShared, options)))).every(Boolean);
  }

  /** Adds a message, rewritten as Slack rewrites typed text, without delivering it. */
  function write(typed: string, { in: thread, ...draft }: Draft = {}) {
    const place = thread ? { channel: thread.channel, thread_ts: thread.thread_ts ?? thread.ts } : { channel: 'C0OPS' };
    return workspace.add({ user: 'U0ALICE', text: asReceived(typed), ...place, ...draft });
  }

  /** The app's messages in the thread of `question`, written after it: uploads too, oldest first. */
  function postsAfter({ channel, ts, thread_ts = ts }: Message) {
    return workspace.thread(channel, thread_ts).filter((message) => message.bot_id === SLACK.bot && message.ts > ts);
  }

  let clicks = 0;
  /** Clicks the button with this label, as U0ALICE unless said otherwise. True when it was acknowledged. */
  function click(message: Message, label: string, { user = 'U0ALICE', at, deadlineMs }: ClickOptions = {}) {
    const button = buttonsIn(message.blocks).find(({ text }) => text.text === label);
    if (!button || !manifest.settings.interactivity.is_enabled) throw new Error(`There is no ${label} to click.`);
    const { channel, ts, thread_ts } = message;
    const action_ts = at ?? `${Math.floor(Date.now() / 1000)}.${String(++clicks).padStart(6, '0')}`;
    const payload = {
      type: 'block_actions',
      team: { id: SLACK.team },
      user: { id: user, team_id: (workspace.users.get(user) as { team_id?: string }).team_id ?? SLACK.team },
      channel: { id: channel },
      container: { type: 'message', channel_id: channel, message_ts: ts, thread_ts },
      message,
      actions: [{ ...button, block_id: 'generated', action_ts }],
    };
    return events.send(payload, deadlineMs);
  }

  return {
    workspace,
    scopes,
    calls,
    downloads,
    write,
    deliver,
    click,
    buttons: (message: Message) => buttonsIn(message.blocks).map(({ text }) => text.text),
    /** What this person alone has been shown. */
    toldTo: (user: string) => workspace.ephemerals.filter((message) => message.user === user).map(shownText),
    /** The app's top-level messages in a channel. */
    postsIn: (channel: string) =>
      workspace.messages.filter((each) => each.channel === channel && each.bot_id === SLACK.bot && !each.thread_ts),
    /** For the `http` transport: where the product listens. */
    sendEventsTo: (...origins: string[]) => events.sendEventsTo(origins),
    /** Called once a message of the app's is there, before the app is told so. */
    onPost: (watch: () => unknown) => void watchers.push(watch),
    refreshSockets: () => events.refreshSockets(),

    env: (transport: Transport): Record<string, string> => ({
      SLACK_API_URL: `${server.listeningOrigin}/api/`,
      SLACK_BOT_TOKEN: SLACK.botToken,
      ...(transport === 'socket' ? { SLACK_APP_TOKEN: SLACK.appToken } : { SLACK_SIGNING_SECRET: SLACK.signingSecret }),
    }),

    /** Writes a message and delivers it. `@opsgate` mentions the app. */
    async say(typed: string, draft?: Draft) {
      const message = write(typed, draft);
      if (!(await deliver(message))) throw new Error('The message was not acknowledged.');
      return message;
    },

    replies: (question: Message) => postsAfter(question).filter(({ files }) => !files),
    /** What each reply shows now. */
    texts: (question: Message) =>
      postsAfter(question)
        .filter(({ files }) => !files)
        .map(shownText),
    files: (question: Message) => postsAfter(question).flatMap(({ files = [] }) => files),

    /** Makes the next call of a method fail, or the next `times`. `*` is any method. */
    fail(method: string, fault: Fault) {
      faults.push({ method, times: 1, ...fault });
    },

    async stop() {
      events.close();
      await server.close();
    },
  };
}
