import { App } from '@slack/bolt';
import type { FastifyInstance } from 'fastify';
import type { Redis } from 'ioredis';
import type { Policy } from '#libs/config';
import type { Logger } from '#libs/log';
import type { Intake, Outlet } from '../surface.ts';
import { createAccess } from './access.ts';
import { createAnnouncer } from './announcements.ts';
import { createSlackApi } from './api.ts';
import { createDirectory, identify } from './directory.ts';
import { libraryLog } from './library-log.ts';
import { createListener } from './listener.ts';
import { createPosts } from './posts.ts';
import { createReceiver } from './receivers.ts';
import { createDelivery } from './replies.ts';
import type { SlackSettings } from './settings.ts';
import { createThreads } from './threads.ts';

export interface SlackOptions {
  settings: SlackSettings;
  policy: Pick<Policy, 'slack' | 'grants'>;
  /** Granted to anyone who is allowed in. */
  defaultSources: string[];
  intake: Intake;
  /** Not yet listening: the signed route is added to it. */
  http: FastifyInstance;
  redis: Redis;
  log: Logger;
}

export async function startSlack(options: SlackOptions): Promise<Outlet> {
  const { settings, policy, defaultSources, intake, http, redis, log } = options;
  const api = createSlackApi(settings, redis, log);
  const self = await identify(api);
  const directory = createDirectory(api, self, log);
  const admit = createAccess({ policy, defaultSources, directory, log });
  const threads = createThreads(api, redis, self);
  const listen = createListener({ self, admit, threads, intake, redis, now: () => new Date() });
  const withPost = createPosts(api, redis, self);

  const app = new App({
    receiver: createReceiver(settings, http, log),
    // Bolt acknowledges an event when this fails, so it must not depend on a call.
    authorize: async () => ({ botUserId: self.user, botId: self.bot }),
    convoStore: false,
    logger: libraryLog(log),
  });
  app.event(/^(?:message|app_mention)$/, ({ body, context }) => listen(body, context.retryNum ?? 0));
  app.error(async (error) => {
    log.error({ err: error.original ?? error }, 'slack event failed');
    // Returning would acknowledge the event.
    throw error;
  });
  await app.start();
  log.info({ team: self.team, transport: settings.transport.kind }, 'slack connected');

  return {
    deliver: createDelivery(withPost, redis, log),
    announce: createAnnouncer(policy.slack, withPost, directory, log),
    async stop() {
      await app.stop();
    },
  };
}
