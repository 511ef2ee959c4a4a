import Fastify from 'fastify';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { Policy } from '#libs/config';
import type { Phrase } from '#libs/language';
import type { Logger } from '#libs/log';
import { connectRedis } from '#libs/redis';
import { startSlack } from '../../services/ingest/slack/index.ts';
import { readSlackSettings } from '../../services/ingest/slack/settings.ts';
import type { Intake, Submission } from '../../services/ingest/surface.ts';
import { startFakeSlack, type Transport } from './fake-slack.ts';
import { silentLog, startRedis, type TestServer } from './servers.ts';

interface SurfaceOptions {
  transport?: Transport;
  policy?: object;
  env?: Record<string, string>;
  log?: Logger;
}

/** Gives each test of a file the Slack surface alone: a fake Slack, an empty Redis and an intake that keeps lists. */
export function useSlackSurface() {
  let server: TestServer;
  beforeAll(async () => void (server = await startRedis()));
  afterAll(() => server.stop());

  return async ({ transport = 'http', policy, env, log = silentLog }: SurfaceOptions = {}) => {
    const slack = await startFakeSlack();
    const redis = connectRedis(server.url, log);
    onTestFinished(async () => {
      await slack.stop();
      redis.disconnect();
    });
    await redis.flushall();

    const submitted: Submission[] = [];
    const denied: (Submission & { reason: Phrase })[] = [];
    const intake: Intake = {
      submit: async (submission) => void submitted.push(submission),
      deny: async (submission, reason) => void denied.push({ ...submission, reason }),
    };

    async function startReplica() {
      const http = Fastify({ forceCloseConnections: true });
      http.post('/echo', ({ body }) => body);
      const outlet = await startSlack({
        settings: readSlackSettings({ ...slack.env(transport), ...env })!,
        policy: Policy.parse(policy ?? { slack: { channels: ['C0OPS'], users: ['U0ALICE'] } }),
        defaultSources: ['cloudflare'],
        intake,
        http,
        redis,
        log,
      });
      const url = await http.listen({ host: '127.0.0.1', port: 0 });
      if (transport === 'http') slack.sendEventsTo(url);
      onTestFinished(async () => {
        await Promise.all([outlet.stop(), http.close()]);
      });
      return { outlet, url };
    }

    return { slack, redis, intake, submitted, denied, startReplica, ...(await startReplica()) };
  };
}
