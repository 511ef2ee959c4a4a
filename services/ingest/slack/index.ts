import { setTimeout as sleep } from 'node:timers/promises';
import { App } from '@slack/bolt';
import type { FastifyInstance } from 'fastify';
import type { Redis } from 'ioredis';
import { OpsError, type Logger } from '#libs/base';
import type { Policy } from '#libs/config';
import type { Intake, Outlet } from '../surface.ts';
import { createAccess } from './access.ts';
import { createAnnouncer } from './announcements.ts';
import { createSlackApi } from './api.ts';
import { BUTTON_ID } from './buttons.ts';
import { createCardPost } from './card-post.ts';
import { createCards } from './cards.ts';
import { createChooser, type ChoiceOptions } from './choices.ts';
import { createClickListener, type ClickListener } from './clicks.ts';
import { watchDepartures } from './departures.ts';
import { createDirectory, identify } from './directory.ts';
import { createDuplicates } from './duplicates.ts';
import { libraryLog } from './library-log.ts';
import { createListener, type Listener } from './listener.ts';
import { createOwnMessageListener } from './own-messages.ts';
import { createPostSearch } from './post-search.ts';
import { createPosts } from './posts.ts';
import { createPrivateThreads } from './private-threads.ts';
import { createReceiver } from './receivers.ts';
import { createDelivery } from './replies.ts';
import type { SlackSettings } from './settings.ts';
import { createThreads } from './threads.ts';
import { createWalks } from './triage.ts';

/** How long start-up waits for Socket Mode, which goes on trying by itself. */
const CONNECT_PATIENCE_MS = 5_000;

export interface SlackOptions extends ChoiceOptions {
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

/** All that needs to know who the app is. */
interface Session extends Omit<Outlet, 'stop'> {
  onMessage: Listener;
  onClick: ClickListener;
}

/** Throws when Slack refuses a token. When Slack is only out of reach, it returns and connects once it can. */
export async function startSlack(options: SlackOptions): Promise<Outlet> {
  const { settings, http, log } = options;
  let signedIn: Promise<Session> | undefined;
  const session = (): Promise<Session> =>
    (signedIn ??= signIn(options).catch((error: unknown) => {
      signedIn = undefined;
      throw error;
    }));

  const app = new App({
    receiver: await createReceiver(settings, http, log),
    // Bolt acknowledges an event when this fails, so it must not depend on a call.
    authorize: async () => ({}),
    ignoreSelf: false,
    convoStore: false,
    logger: libraryLog(log),
  });
  app.event(/^(?:message|app_mention)$/, async ({ body, context }) =>
    (await session()).onMessage(body, context.retryNum ?? 0),
  );
  app.action(BUTTON_ID, async ({ body, ack }) => {
    // Our receivers hold this back until the listener has succeeded.
    await ack();
    await (await session()).onClick(body);
  });
  app.error(async (error) => {
    log.error({ err: error.original ?? error }, 'slack event failed');
    // Returning would acknowledge the event.
    throw error;
  });

  await session().catch((err: unknown) => {
    if (!(err instanceof OpsError && err.retryable)) throw err;
    log.warn({ err }, 'slack is out of reach; starting without it');
  });
  let isStopped = false;
  const connected = app.start();
  await Promise.race([connected, sleep(signedIn ? CONNECT_PATIENCE_MS : 0, undefined, { ref: false })]);
  connected.catch((err: unknown) => isStopped || log.error({ err }, 'slack refused the connection'));

  return {
    deliver: async (requestId, latest) => (await session()).deliver(requestId, latest),
    announce: async (announcement) => (await session()).announce(announcement),
    async stop() {
      isStopped = true;
      await app.stop();
    },
  };
}

async function signIn(options: SlackOptions): Promise<Session> {
  const { settings, policy, defaultSources, intake, desk, results, redis, log } = options;
  const api = createSlackApi(settings, redis, log);
  const self = await identify(api);
  log.info({ team: self.team, transport: settings.transport.kind }, 'signed in to slack');

  const now = (): Date => new Date();
  const directory = createDirectory(api, self, log);
  watchDepartures(options, directory);
  const access = createAccess({ policy, defaultSources, directory, log });
  const duplicates = createDuplicates(api, redis);
  const withPost = createPosts(api, redis, createPostSearch(api, self), duplicates);
  const walks = createWalks(withPost, intake, redis);
  const showCard = createCardPost(withPost, redis, log);
  const showCards = createCards({ policy: policy.slack, access, directory, withPost, showCard, log });
  const privateThreads = createPrivateThreads(withPost, redis);
  const deliver = createDelivery({ withPost, showCards, walks, privateThreads, redis, log });
  const redeliver = (requestId: string): Promise<void> => deliver(requestId, () => results.read(requestId));
  const onOwnMessage = createOwnMessageListener({ self, duplicates, withPost, redeliver, redis });
  const threads = createThreads(api, redis, self, directory);
  const onUtterance = createListener({ self, access, threads, intake, withPost, redis, now });
  const choose = createChooser(options, walks);
  return {
    async onMessage(body, retry) {
      await Promise.all([onUtterance(body, retry), onOwnMessage(body)]);
    },
    onClick: createClickListener({ self, access, privateThreads, choose, desk, api, log, now }),
    deliver,
    announce: createAnnouncer(policy.slack, withPost, directory, log),
  };
}
