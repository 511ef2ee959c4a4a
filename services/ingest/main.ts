import { createApiKeys } from '#libs/access';
import { createSigner } from '#libs/messages';
import { listen, type Running, type Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { watchDeadlines } from './deadlines.ts';
import { createDesk } from './desk.ts';
import { createHttp } from './http/server.ts';
import { createIntake } from './intake.ts';
import { createLedger } from './ledger.ts';
import { relayReplies } from './relay.ts';
import { openResults } from './results.ts';
import { createReviews } from './reviews.ts';
import { readSlackSettings } from './slack/settings.ts';

export async function start(service: Service): Promise<Running> {
  const { env, policy, redis, log } = service;
  const sealer = service.sealer('conversations');
  const defaultSources = catalogs.filter(({ grantedByDefault }) => grantedByDefault).map(({ name }) => name);

  const results = await openResults(redis, sealer, log);
  const adminDigest = env.OPSGATE_ADMIN_DIGEST;
  const keys = createApiKeys({ redis, sealer: service.sealer('access'), adminDigest, defaultSources });
  const ledger = createLedger(redis, results, policy);
  const sign = createSigner(service.key('signing'));
  const reviews = createReviews(service);
  const desk = createDesk(service, results, ledger, sign);
  const records = { service, results, ledger, reviews, desk };
  const intake = createIntake(records, sign);
  const http = createHttp({ service, keys, intake, desk, ledger, reviews, results });

  // These never expire, so they must not be left under a former secret.
  await Promise.all([keys.reseal(), reviews.reseal()]);

  const slackSettings = readSlackSettings(env);
  const slack =
    slackSettings &&
    (await import('./slack/index.ts').then(({ startSlack }) =>
      startSlack({ settings: slackSettings, policy, defaultSources, intake, desk, results, reviews, http, redis, log }),
    ));

  relayReplies(service, results, ledger, slack);
  const stopWatching = watchDeadlines(service, results);
  await listen(http, service, 'OPSGATE_PORT');

  return {
    async stop() {
      stopWatching();
      results.close();
      await Promise.all([slack?.stop(), http.close()]);
    },
  };
}
