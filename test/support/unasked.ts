// Lets a test do what watches and alerts do, beside a running system whose own ingest service does the posting.
import { join } from 'node:path';
import { createApiKeys, keyDigest } from '#libs/access';
import { readPolicy, type Environment } from '#libs/config';
import { createSigner, type Place } from '#libs/messages';
import { openService } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { environmentFor } from '../../cli/launcher/service-environment.ts';
import { createUnasked, type Bulletin, type UnattendedRead } from '../../services/ingest/bulletins/index.ts';
import { openBulletinStore } from '../../services/ingest/bulletins/store.ts';
import { openResults } from '../../services/ingest/results/results.ts';

interface RunningSystem {
  env: Environment & { OPSGATE_SECRET: string };
  cwd: string;
  adminKey: string;
}

export async function openUnasked(system: RunningSystem, now = Date.now) {
  const env = { ...system.env, OPSGATE_CONFIG: join(system.cwd, 'opsgate.yaml'), OPSGATE_LOG_LEVEL: 'silent' };
  const policy = readPolicy(env.OPSGATE_CONFIG, catalogs);
  const service = await openService('ingest', environmentFor('ingest', env, env.OPSGATE_SECRET, policy), catalogs, {
    now,
  });
  const { redis } = service;
  const sealer = service.sealer('conversations');
  const results = await openResults({ ...service, sealer });
  const adminDigest = keyDigest(system.adminKey);
  const unasked = createUnasked({
    ...service,
    bus: { ...service.bus, consume() {} },
    keys: createApiKeys({ redis, sealer: service.sealer('access'), adminDigest, defaultSources: [] }),
    results,
    store: openBulletinStore(redis, sealer, now),
    sign: createSigner(service.key('signing')),
    slack: new Promise(() => {}),
  });
  const locale = { language: 'en', timezone: 'UTC' } as const;

  return {
    ...unasked,
    service,
    results,
    post: (bulletin: Pick<Bulletin, 'id' | 'place'> & Partial<Bulletin>) =>
      unasked.bulletins.post({
        edition: 1,
        kind: 'watch',
        at: new Date().toISOString(),
        sources: [],
        ...locale,
        ...bulletin,
      }),
    /** Asks as the watch `w1` of U0ALICE, and returns the reply. */
    async read(id: string, place: Place, read: UnattendedRead, more = {}) {
      const asker = { id: 'slack:U0ALICE', sources: ['cloudflare'], person: 'u0alice', memberships: [] };
      const asOf = new Date().toISOString();
      await unasked.unattended.ask({ id, kind: 'watch', of: 'w1', asker, place, asOf, read, ...locale, ...more });
      return (await results.waitFor(id, AbortSignal.timeout(10_000)))!;
    },
    async stop() {
      results.close();
      await service.close();
    },
  };
}
