// Ingest is the only service that people and agents talk to. It signs each request and puts it on the bus, stores the
// replies that come back, shows them where they were asked for, and passes on decisions about cards.
//
// Each folder imports only the folders that are listed on the lines below it:
//   slack/ api/ console/ mcp/   the four interfaces (the last three build on http/, and the console reuses api/)
//   keeping/                    makes and manages watches at a person's word
//   watches/                    reads that are kept, run on a schedule and judged
//   alerts/                     takes alerts from other systems, and tells of each group in one thread
//   bulletins/                  requests that nobody waits for, and what opsgate posts unasked
//   requests/                   turns a submission, or a click on an offer, into a signed request
//   commands/                   messages that ingest answers itself, such as "undo" or "freeze changes"
//   decisions/ reviews/         approve, reject, undo and freeze; ratings and saved recipes
//   replies/                    takes replies and notices off the bus, and decides who may see them
//   results/                    what is kept in Redis about each request
import { createApiKeys } from '#libs/access';
import { createSigner } from '#libs/messages';
import { listen, type Running, type Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { startAlerts } from './alerts/index.ts';
import { alertRoutes } from './alerts/receivers.ts';
import { apiRoutes } from './api/index.ts';
import type { BulletinPoster } from './bulletins/bulletins.ts';
import { createUnasked } from './bulletins/index.ts';
import type { SlackRights } from './bulletins/rights.ts';
import { openBulletinStore } from './bulletins/store.ts';
import { createCommands } from './commands/index.ts';
import { createKeeping } from './keeping/index.ts';
import { consoleRoutes } from './console/index.ts';
import { createDecisions } from './decisions/decisions.ts';
import { createHttpServer } from './http/server.ts';
import { mcpRoutes } from './mcp/index.ts';
import { watchDeadlines } from './replies/deadlines.ts';
import { relayNotices } from './replies/notices.ts';
import { relayReplies } from './replies/relay.ts';
import { createIntake } from './requests/intake.ts';
import { createOffers } from './requests/offers.ts';
import { createActiveList } from './results/active-changes.ts';
import { createChangeIndex } from './results/change-index.ts';
import { openResults } from './results/results.ts';
import { createReviews } from './reviews/reviews.ts';
import { readSlackSettings } from './slack/client/settings.ts';
import { createWatches } from './watches/index.ts';

export async function start(service: Service): Promise<Running> {
  const { env, redis, log, now } = service;
  const defaultSources = catalogs.filter(({ grantedByDefault }) => grantedByDefault).map(({ name }) => name);
  const adminDigest = env.OPSGATE_ADMIN_DIGEST;
  const sign = createSigner(service.key('signing'));

  const keys = createApiKeys({ redis, sealer: service.sealer('access'), adminDigest, defaultSources });
  const results = await openResults({ redis, sealer: service.sealer('conversations'), log, now });
  const settings = readSlackSettings(env);
  const slackStarted = Promise.withResolvers<BulletinPoster & SlackRights>();
  const store = openBulletinStore(redis, service.sealer('conversations'), now);
  const unasked = createUnasked({ ...service, keys, results, store, sign, slack: settings && slackStarted.promise });
  const watches = createWatches({ ...service, ...unasked, results });
  const alerts = startAlerts({ ...service, ...unasked });
  const changeIndex = createChangeIndex(service, results);
  const listActive = createActiveList(service);
  const reviews = createReviews(service);
  const decisions = createDecisions({ ...service, results, changeIndex, listActive, sign });
  const keeping = createKeeping({ ...unasked, watches, keys, results, reviews });
  const runCommand = createCommands({ ...service, keeping, results, changeIndex, listActive, reviews }, catalogs);
  const intake = createIntake({ ...service, results, decisions, runCommand, sign });
  const takeOffer = createOffers({ redis, results, intake, decisions });
  const context = {
    ...service,
    ...unasked,
    store,
    watches,
    keeping,
    keys,
    intake,
    decisions,
    takeOffer,
    changeIndex,
    listActive,
    reviews,
    results,
  };

  const http = createHttpServer(results);
  void http.register(async (scope) => apiRoutes(scope, context), { prefix: '/v1' });
  void http.register(async (scope) => alertRoutes(scope, { ...alerts, keys, log, now }), { prefix: '/v1/alerts' });
  void http.register(async (scope) => mcpRoutes(scope, context));
  void http.register(async (scope) => consoleRoutes(scope, context));

  // Keys, watches and saved recipes never expire, so they are encrypted again in case the secret has been rotated.
  await Promise.all([keys.reseal(), watches.reseal(), reviews.reseal()]);

  // Slack's packages are large, and are loaded only when Slack is set up.
  const slack =
    settings &&
    (await import('./slack/index.ts').then(({ startSlack }) =>
      startSlack({ ...context, settings, catalogs, defaultSources, http }),
    ));
  if (slack) slackStarted.resolve(slack);

  relayReplies({ ...service, results, changeIndex, handOver: unasked.unattended.handOver }, slack);
  relayNotices({ ...service, results }, slack);
  const stopWatching = watchDeadlines(service, results);
  const stopWatches = watches.start();
  await listen(http, service, 'OPSGATE_PORT');

  return {
    async stop() {
      stopWatching();
      stopWatches();
      await alerts.stop();
      results.close();
      await Promise.all([slack?.stop(), http.close()]);
    },
  };
}
