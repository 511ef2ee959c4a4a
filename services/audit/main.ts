// The audit service stores the events of all services in a tamper-evident log, and serves that log through Loki's API.
// writer.ts stores events from the bus, using storage/. http.ts answers queries, using the threads in reading/.
import { AuditPolicy, listen, type Running, type Service } from '#libs/runtime';
import { createHttpApi } from './http.ts';
import { startReaders } from './reading/readers.ts';
import { locate } from './storage/database.ts';
import { openAuditWriter, rescan } from './writer.ts';

export async function start(service: Service): Promise<Running> {
  const { env, settings, policy, bus, tokenizer, log, now } = service;
  const location = locate(env, settings.OPSGATE_DATA_DIR);
  const writer = await openAuditWriter({
    location,
    keyring: service.keyring('chain'),
    policy: tokenizer({ conversation: 'policy' }).tokenizeValue(policy),
    retentionDays: AuditPolicy.parse(policy.audit ?? {}).retentionDays,
    log,
    now,
  });
  const readers = startReaders(location);
  const http = await createHttpApi(service, readers);
  await listen(http, service, 'OPSGATE_AUDIT_PORT');

  bus.consume('events', {
    concurrency: 1_024,
    attempts: Infinity,
    handle: (events) => writer.append(rescan(events, tokenizer)),
  });
  return {
    async stop() {
      await Promise.all([http.close(), readers.close()]);
      // The writer closes last. SQLite then folds its journal into the database file, which a reader could not do.
      await writer.close();
    },
  };
}
