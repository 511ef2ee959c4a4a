import Fastify from 'fastify';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import type { Logger, Phrase } from '#libs/base';
import { Policy } from '#libs/config';
import type { Card, Reply, ReplyBody, Request } from '#libs/messages';
import { connectRedis, TIMINGS } from '#libs/runtime';
import { startSlack } from '../../../services/ingest/slack/index.ts';
import { readSlackSettings } from '../../../services/ingest/slack/client/settings.ts';
import type { Click, Decisions } from '../../../services/ingest/decisions/decisions.ts';
import type { Intake, Submission } from '../../../services/ingest/requests/intake.ts';
import { replyWith } from './cards.ts';
import { startFakeSlack, type FakeSlack, type Transport } from './server.ts';
import { silentLog, startRedis, type TestServer } from '../servers.ts';

interface SurfaceOptions {
  transport?: Transport;
  policy?: object;
  env?: Record<string, string>;
  log?: Logger;
  /** Runs before the surface starts. */
  prepare?: (slack: FakeSlack) => void;
}

/**
 * Gives each test the Slack interface alone: a fake Slack, an empty Redis, and stubs that record what it submits and
 * decides.
 */
export function useSlackSurface() {
  let server: TestServer;
  beforeAll(async () => void (server = await startRedis()));
  afterAll(() => server.stop());

  return async ({ transport = 'http', policy, env, log = silentLog, prepare }: SurfaceOptions = {}) => {
    const slack = await startFakeSlack();
    const redis = connectRedis(server.url, log);
    onTestFinished(async () => {
      await slack.stop();
      redis.disconnect();
    });
    await redis.flushall();
    prepare?.(slack);

    const submitted: Submission[] = [];
    const denied: (Submission & { reason: Phrase })[] = [];
    const intake: Intake = {
      submit: async (submission) => void submitted.push(submission),
      deny: async (submission, reason) => void denied.push({ ...submission, reason }),
    };

    const decided: Click[] = [];
    const revisited: object[] = [];
    const turnedAway: object[] = [];
    const decisions: Decisions = {
      async decide(click) {
        decided.push(click);
        return { kind: 'sent', seen: {} as Reply, whyStalled: async () => undefined };
      },
      async revisit(submission, revisits) {
        revisited.push({ ...submission, revisits });
        return submission.id;
      },
      deny: async (clicker, target, reason) => void turnedAway.push({ ...clicker, target, reason }),
    };

    /** The latest reply to each request. */
    const kept = new Map<string, Reply>();
    const rated: object[] = [];

    async function startReplica() {
      const http = Fastify({ forceCloseConnections: true });
      http.post('/echo', ({ body }) => body);
      const poster = await startSlack({
        settings: readSlackSettings({ ...slack.env(transport), ...env })!,
        policy: Policy.parse(policy ?? { slack: { channels: ['C0OPS'], users: ['U0ALICE'] } }),
        catalogs: [],
        defaultSources: ['cloudflare'],
        intake,
        decisions,
        takeOffer: async () => undefined,
        results: { read: async (id) => kept.get(id), summary: async (id) => kept.get(id), addTurn: async () => {} },
        bulletins: { press: async () => ({ en: '', ko: '' }) },
        store: { read: async () => undefined, replies: async () => ({ replies: [], earlier: 0 }) },
        reviews: { rate: async ({ request }, by, good) => void rated.push({ id: request.id, by: by.asker.id, good }) },
        changeIndex: { open: async () => [] },
        now: Date.now,
        timings: TIMINGS,
        http,
        redis,
        log,
      });
      const url = await http.listen({ host: '127.0.0.1', port: 0 });
      if (transport === 'http') slack.sendEventsTo(url);
      onTestFinished(async () => {
        await Promise.all([poster.stop(), http.close()]);
      });
      return { poster, url };
    }

    const replica = await startReplica();

    /** Asks for a change. `show` delivers the next reply to it. */
    async function propose({ channel = 'C0OPS', ...more }: Partial<Request> & { channel?: string } = {}) {
      const question = await slack.say('@opsgate add www', { channel });
      const request = { ...submitted.at(-1), language: 'en', ...more } as Request;
      let update = 0;
      const show = (cards: Card[], body?: Partial<ReplyBody>) =>
        replica.poster.deliver(request.id, async () =>
          replyWith(request, cards, { stage: { phase: 'pending', round: 1, update: ++update }, ...body }),
        );
      return { question, request, show, messages: () => slack.replies(question), texts: () => slack.texts(question) };
    }

    const records = { submitted, denied, decided, revisited, turnedAway, kept, rated };
    return { slack, redis, intake, decisions, ...records, propose, startReplica, ...replica };
  };
}
