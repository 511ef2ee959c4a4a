import type { Redis } from 'ioredis';
import type { ApiKeys } from '#libs/access';
import { OpsError, type Sealer } from '#libs/base';
import { cardOf, createStore, isDone } from '../../../services/approval/operator.ts';
import type { Manifest } from './contents.ts';
import { PLAN } from './records.ts';

const IN_DOUBT = {
  en: 'opsgate was restored from a backup that was made while this was open. It may have been sent since, and it will not be sent now.',
  ko: '이 단계가 끝나기 전에 만든 백업에서 opsgate가 복원되었습니다. 백업 이후에 전송되었을 수 있으며, 다시 보내지 않습니다.',
};

/** By id. A plan that does not open cannot be closed, so it is dropped. */
export interface PlansEnded {
  closed: string[];
  dropped: string[];
}

/**
 * Ends every plan that could still send something, since what happened after the backup is not in it.
 * A step that has an outcome is never sent, whichever decision arrives later.
 */
export async function endOpenPlans(redis: Redis, sealer: Sealer, ids: AsyncIterable<string[]>): Promise<PlansEnded> {
  const store = createStore(redis, sealer);
  const ended: PlansEnded = { closed: [], dropped: [] };

  async function close(id: string): Promise<void> {
    const dossier = await store.read(id);
    if (!dossier || !['pending', 'applying'].includes(cardOf(dossier).state)) return;
    if (!dossier.verdict) await store.decide(id, { kind: 'expire', at: new Date().toISOString() });
    for (const [index, attempt] of dossier.attempts.entries()) {
      if (!isDone(attempt))
        await store.advance(id, index, attempt ? 'sending' : '', { state: 'unknown', note: IN_DOUBT });
    }
    // So that its asker is told at the next start.
    await store.timers.reschedule(id, 0);
    ended.closed.push(id);
  }

  async function drop(id: string, error: unknown): Promise<void> {
    if (!(error instanceof OpsError && error.code === 'plan_altered')) throw error;
    await redis.del(PLAN + id);
    ended.dropped.push(id);
  }

  for await (const batch of ids)
    await Promise.all(batch.map((id) => close(id).catch((error: unknown) => drop(id, error))));
  return ended;
}

/** The ids of the keys that are to work again. A backup cannot know which were revoked after it, so a person says. */
export function chooseKeys({ keys, createdAt }: Manifest, choice: string | undefined): Set<string> {
  const names: string[] = choice?.toLowerCase().match(/[^\s,]+/g) ?? [];
  const isJust = (word: string): boolean => names.length === 1 && names[0] === word;
  if (isJust('none')) return new Set();
  if (isJust('all')) return new Set(keys.map(({ id }) => id));

  const unknown = names.filter((name) => !keys.some((key) => key.name === name));
  if (unknown.length > 0 || (names.length === 0 && keys.length > 0)) {
    const lines = [
      unknown.length > 0 && `The backup has no key named ${unknown.join(' or ')}.`,
      `These API keys worked at ${createdAt}. One that was revoked since would work again:`,
      ...keys.map(({ name, owner, roles }) => `  ${name} (${owner}: ${roles.join(', ')})`),
      'Say which to bring back: --keys all, --keys none, or their names with commas.',
    ];
    throw new OpsError(lines.filter(Boolean).join('\n'), { code: 'usage' });
  }
  return new Set(keys.filter(({ name }) => names.includes(name)).map(({ id }) => id));
}

/** Gives the names of those that stay. */
export async function revokeAllBut(keys: ApiKeys, chosen: Set<string>): Promise<string[]> {
  for (const { id, name } of await keys.list()) if (!chosen.has(id)) await keys.revoke(name);
  return (await keys.list()).map(({ name }) => name);
}
