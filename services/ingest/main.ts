import { createApiKeys } from '#libs/api-keys';
import { createSigner } from '#libs/approvals';
import { catalogs } from '#libs/connectors';
import { createSealer } from '#libs/keys';
import type { Running, Service } from '#libs/service';
import { createDesk } from './desk.ts';
import { createHttp, listen } from './http/server.ts';
import { createIntake } from './intake.ts';
import { createLedger } from './ledger.ts';
import { relayReplies } from './relay.ts';
import { openResults } from './results.ts';
import { createReviews } from './reviews.ts';
import { readSlackSettings } from './slack/settings.ts';
import { watchDeadlines } from './watchdog.ts';

export async function start(service: Service): Promise<Running> {
  const { env, settings, policy, redis, log } = service;
  const sealer = createSealer(service.key('conversations'));
  const defaultSources = catalogs.filter(({ grantedByDefault }) => grantedByDefault).map(({ name }) => name);

  const results = await openResults(redis, sealer, log);
  const adminDigest = env.OPSGATE_ADMIN_DIGEST;
  const keys = createApiKeys({ redis, sealer: createSealer(service.key('access')), adminDigest, defaultSources });
  const ledger = createLedger(redis, results, policy);
  const sign = createSigner(service.key('signing'));
  const reviews = createReviews(service);
  const intake = createIntake({ service, results, ledger, reviews }, sign);
  const desk = createDesk(service, results, ledger, sign);
  const http = createHttp({ service, keys, intake, desk, ledger, reviews, results });

  const slackSettings = readSlackSettings(env);
  const slack =
    slackSettings &&
    (await import('./slack/index.ts').then(({ startSlack }) =>
      startSlack({ settings: slackSettings, policy, defaultSources, intake, desk, results, reviews, http, redis, log }),
    ));

  relayReplies(service, results, ledger, slack);
  const stopWatching = watchDeadlines(service, results);
  await listen(http, settings);

  return {
    async stop() {
      stopWatching();
      results.close();
      await Promise.all([slack?.stop(), http.close()]);
    },
  };
}
