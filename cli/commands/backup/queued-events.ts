import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Redis } from 'ioredis';
import { deriveKey, messageOf } from '#libs/base';
import { topics, type AuditEvent } from '#libs/messages';
import { createTokenizer } from '#libs/privacy';
import { connectNats, prepareNats, waitingMessages } from '#libs/runtime';
import { rescan } from '../../../services/audit/operator.ts';
import { natsDirectory } from '../../data-directory/files.ts';
import type { Operator } from '../../data-directory/secrets.ts';
import { operatorSealer, startLocalServer } from './connections.ts';
import { QUEUED_EVENTS } from './contents.ts';
import { linesIn } from './records.ts';

/**
 * Copies the audit events that still wait on the bus. `isLocked` means that the caller holds the data directory's lock,
 * so the local NATS server may be started. If the events cannot be read, it returns the reason instead of throwing,
 * since a backup without them is better than no backup.
 */
export async function copyQueuedEvents(
  operator: Operator,
  redis: Redis,
  workspace: string,
  isLocked: boolean,
): Promise<string | undefined> {
  const { env, secret } = operator;
  const local = natsDirectory(env);
  await using cleanUp = new AsyncDisposableStack();

  async function* lines(url: string): AsyncGenerator<string> {
    await using connection = await connectNats({ ...env, NATS_URL: url }, 'setup');
    for await (const events of waitingMessages('events', connection, operatorSealer(operator, 'bus'), redis))
      yield `${JSON.stringify(events)}\n`;
  }

  try {
    const url =
      env.NATS_URL ??
      (isLocked && existsSync(local) ? await startLocalServer(cleanUp, await prepareNats(local, secret)) : undefined);
    if (!url) return 'NATS_URL is not set';
    await writeFile(join(workspace, QUEUED_EVENTS), lines(url), { mode: 0o600 });
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Reads the queued events, with personal data tokenized as the audit service would have done. */
export async function* queuedEventsIn(unpacked: string, { secret }: Operator): AsyncGenerator<AuditEvent[]> {
  const [file, key] = [join(unpacked, QUEUED_EVENTS), deriveKey(secret, 'pii')];
  if (!existsSync(file)) return;
  for await (const line of linesIn(file))
    yield rescan(topics.events.parse(JSON.parse(line)), ({ conversation }) => createTokenizer(key, conversation, []));
}
