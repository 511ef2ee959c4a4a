// The Slack interface. Messages come in through questions/ and button clicks through clicks/, both checked by access/.
// Answers and cards go out through replies/, which renders them with view/ and sends them with posts/. client/ holds
// the connection.
import { setTimeout as sleep } from 'node:timers/promises';
import { App } from '@slack/bolt';
import type { FastifyInstance } from 'fastify';
import { OpsError } from '#libs/base';
import type { Service } from '#libs/runtime';
import { openChannelRecord } from '#libs/signals';
import type { Catalog } from '#libs/sources/kit';
import { isBulletinId } from '../bulletins/bulletin.ts';
import type { BulletinPoster, Bulletins } from '../bulletins/bulletins.ts';
import type { SlackRights } from '../bulletins/rights.ts';
import type { BulletinStore } from '../bulletins/store.ts';
import type { Decisions } from '../decisions/decisions.ts';
import type { ReplyPoster } from '../replies/relay.ts';
import type { Intake } from '../requests/intake.ts';
import type { TakeOffer } from '../requests/offers.ts';
import type { ChangeIndex } from '../results/change-index.ts';
import type { Results } from '../results/results.ts';
import type { Reviews } from '../reviews/reviews.ts';
import { createAccess } from './access/access.ts';
import { watchDepartures } from './access/departures.ts';
import { createSlackRights } from './access/rights.ts';
import { createClickHandler } from './clicks/handlers.ts';
import { createClickListener, type ClickListener } from './clicks/listener.ts';
import { createTriages } from './clicks/triage.ts';
import { createSlackApi, slackLibraryLogger } from './client/api.ts';
import { createDirectory, identify } from './client/directory.ts';
import { createDownload } from './client/downloads.ts';
import { createReceiver } from './client/receivers.ts';
import type { SlackSettings } from './client/settings.ts';
import { createDuplicates } from './posts/duplicates.ts';
import { createOwnMessageListener } from './posts/own-messages.ts';
import { createPosts } from './posts/posts.ts';
import { createPostSearch } from './posts/search.ts';
import { createMessageListener, type MessageListener } from './questions/listener.ts';
import { createThreads } from './questions/threads.ts';
import { createAnnouncer } from './replies/announcements.ts';
import { createBulletinPoster } from './replies/bulletins.ts';
import { createCardPost } from './replies/card-post.ts';
import { createCards } from './replies/cards.ts';
import { createDelivery } from './replies/delivery.ts';
import { createNotifier } from './replies/notices.ts';
import { createPrivateThreads } from './replies/private-threads.ts';
import { BUTTON_ID } from './view/buttons.ts';

export interface SlackOptions extends Pick<Service, 'policy' | 'redis' | 'log' | 'now' | 'timings'> {
  settings: SlackSettings;
  catalogs: Catalog[];
  /** The sources that are granted to everyone who may ask. */
  defaultSources: string[];
  intake: Intake;
  decisions: Decisions;
  takeOffer: TakeOffer;
  results: Pick<Results, 'read' | 'summary' | 'addTurn'>;
  bulletins: Pick<Bulletins, 'press'>;
  store: Pick<BulletinStore, 'read' | 'replies'>;
  changeIndex: Pick<ChangeIndex, 'open'>;
  reviews: Pick<Reviews, 'rate'>;
  /** The HTTP server. It must not be listening yet, because the route for Slack's events is added to it. */
  http: FastifyInstance;
}

export type Slack = ReplyPoster & BulletinPoster & SlackRights;

/** The parts that can be built only after signing in, because they need the app's own ids. */
interface Session extends Omit<Slack, 'stop'> {
  onMessage: MessageListener;
  onClick: ClickListener;
  stopWatching: () => void;
}

/**
 * Starts the Slack interface. Throws if Slack refuses a token. If Slack is only unreachable, this function returns, and
 * the connection is made later.
 */
export async function startSlack(options: SlackOptions): Promise<Slack> {
  const { settings, http, log, timings } = options;
  let signedIn: Promise<Session> | undefined;
  const session = (): Promise<Session> =>
    (signedIn ??= signIn(options).catch((error: unknown) => {
      signedIn = undefined;
      throw error;
    }));

  const app = new App({
    receiver: await createReceiver(settings, http, log),
    // Bolt would acknowledge, and so lose, an event whose `authorize` fails. This `authorize` does nothing, so it
    // cannot fail.
    authorize: async () => ({}),
    ignoreSelf: false,
    convoStore: false,
    logger: slackLibraryLogger(log),
  });
  app.event(/^(?:message|app_mention)$/, async ({ body, context }) =>
    (await session()).onMessage(body, context.retryNum ?? 0),
  );
  app.action(BUTTON_ID, async ({ body, ack }) => {
    // Our receivers delay this acknowledgement until the listener has succeeded.
    await ack();
    await (await session()).onClick(body);
  });
  app.error(async (error) => {
    log.error({ err: error.original ?? error }, 'slack event failed');
    // The error is thrown again, because returning would acknowledge the event.
    throw error;
  });

  await session().catch((err: unknown) => {
    if (!(err instanceof OpsError && err.retryable)) throw err;
    log.warn({ err }, 'slack is out of reach; starting without it');
  });
  let isStopped = false;
  const connected = app.start();
  await Promise.race([connected, sleep(signedIn ? timings.ingest.slackConnectMs : 0, undefined, { ref: false })]);
  connected.catch((err: unknown) => isStopped || log.error({ err }, 'slack refused the connection'));

  return {
    deliver: async (requestId, latest) => (await session()).deliver(requestId, latest),
    announce: async (announcement) => (await session()).announce(announcement),
    notify: async (notice) => (await session()).notify(notice),
    showBulletins: async (id) => (await session()).showBulletins(id),
    memberRights: async (user, channel) => (await session()).memberRights(user, channel),
    channelRights: async (channel) => (await session()).channelRights(channel),
    async stop() {
      isStopped = true;
      // Not awaited, so that a sign-in which is still under way does not hold up the stop.
      signedIn?.then(({ stopWatching }) => stopWatching()).catch(() => undefined);
      await app.stop();
    },
  };
}

async function signIn(options: SlackOptions): Promise<Session> {
  const { settings, policy, catalogs, defaultSources, intake, decisions, results, redis, log, now } = options;
  const timings = options.timings.ingest;
  const api = createSlackApi(settings, redis, log, timings.slackCallMs);
  const self = await identify(api);
  log.info({ team: self.team, transport: settings.transport.kind }, 'signed in to slack');

  const directory = createDirectory(api, self, log);
  const access = createAccess({ policy, defaultSources, directory, log });
  const duplicates = createDuplicates(api, redis);
  const withPost = createPosts({ api, redis, find: createPostSearch(api, self), duplicates, timings, now });
  const triages = createTriages({ withPost, intake, redis, catalogs });
  const showCard = createCardPost(withPost, redis, log);
  const showCards = createCards({ policy: policy.slack, access, directory, withPost, showCard, log });
  const privateThreads = createPrivateThreads(withPost, redis);
  const deliver = createDelivery({
    withPost,
    showCards,
    showTriage: triages.show,
    privateThreads,
    directory,
    redis,
    log,
  });
  const channels = openChannelRecord(redis);
  const showBulletins = createBulletinPoster({ ...options, self, access, directory, channels, withPost });
  const redeliver = (id: string): Promise<void> =>
    isBulletinId(id) ? showBulletins(id) : deliver(id, () => results.read(id));
  const onOwnMessage = createOwnMessageListener({ self, duplicates, withPost, redeliver, redis });
  const threads = createThreads(api, redis, self, directory);
  const download = createDownload(settings);
  const onUserMessage = createMessageListener({
    self,
    access,
    threads,
    intake,
    withPost,
    download,
    redis,
    policy: options.policy,
    now,
  });
  const handleClick = createClickHandler({ ...options, markTriage: triages.mark });
  return {
    async onMessage(body, retry) {
      await Promise.all([onUserMessage(body, retry), onOwnMessage(body)]);
    },
    onClick: createClickListener({
      self,
      access,
      privateThreads,
      handleClick,
      decisions,
      api,
      log,
      now,
      stalledClickMs: timings.stalledClickMs,
    }),
    deliver,
    showBulletins,
    ...createSlackRights({ policy, defaultSources, access, directory }),
    announce: createAnnouncer(policy.slack, withPost, directory, log),
    notify: createNotifier({ policy: policy.slack, access, results, privateThreads, directory, withPost, log }),
    stopWatching: watchDepartures({ ...options, directory }, timings.departuresMs),
  };
}
