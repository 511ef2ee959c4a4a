import { AuditPolicy, type Running, type Service } from '#libs/runtime';
import { serveHttp } from './http.ts';
import { openKeeper } from './keeper.ts';
import { startReaders } from './reading/readers.ts';
import { locate } from './record/database.ts';
import { rescan } from './rescan.ts';

export async function start(service: Service): Promise<Running> {
  const { env, settings, policy, bus, tokenizer, log } = service;
  const location = locate(env, settings.OPSGATE_DATA_DIR);
  const keeper = await openKeeper({
    location,
    keyring: service.keyring('chain'),
    policy: tokenizer({ conversation: 'policy' }).tokenizeValue(policy),
    retentionDays: AuditPolicy.parse(policy.audit ?? {}).retentionDays,
    log,
  });
  const readers = startReaders(location);
  const http = await serveHttp(service, readers);

  bus.consume('events', {
    concurrency: 1_024,
    attempts: Infinity,
    handle: (events) => keeper.append(rescan(events, tokenizer)),
  });
  return {
    async stop() {
      await Promise.all([http.close(), readers.close()]);
      // The last connection to close folds SQLite's journal into its file, if it may write.
      await keeper.close();
    },
  };
}
