// A backup knows nothing of what happened after it. So before its data goes live, open plans are ended, and API keys
// that the operator did not choose are revoked.
import type { Redis } from 'ioredis';
import type { ApiKeys } from '#libs/access';
import { OpsError, type Sealer } from '#libs/base';
import { currentCard, createPlanStore, isDone } from '../../../services/approval/operator.ts';
import { usage } from '../../usage.ts';
import type { Manifest } from './contents.ts';
import { PLAN_PREFIX } from './records.ts';

const IN_DOUBT = {
  en: 'opsgate was restored from a backup that was made while this was open. It may have been sent since, and it will not be sent now.',
  ko: '이 단계가 끝나기 전에 만든 백업에서 opsgate가 복원되었습니다. 백업 이후에 전송되었을 수 있으며, 다시 보내지 않습니다.',
};

/** The ids of the plans that a restore ended. A plan that cannot be decrypted cannot be closed, so it is dropped. */
export interface PlansEnded {
  closed: string[];
  dropped: string[];
}

/**
 * Ends every plan that could still send a write, since the backup does not show what was sent after it was made. Each
 * unfinished step gets the outcome `unknown`. A step with an outcome is never sent, even if an approval comes later.
 */
export async function endOpenPlans(redis: Redis, sealer: Sealer, ids: AsyncIterable<string[]>): Promise<PlansEnded> {
  const store = createPlanStore(redis, sealer);
  const ended: PlansEnded = { closed: [], dropped: [] };

  async function close(id: string): Promise<void> {
    const plan = await store.read(id);
    if (!plan || !['pending', 'applying'].includes(currentCard(plan).state)) return;
    if (!plan.verdict) await store.decide(id, { kind: 'expire', at: new Date().toISOString() });
    for (const [index, attempt] of plan.attempts.entries()) {
      if (isDone(attempt)) continue;
      const inspection = attempt?.inspection?.timed && attempt.inspection;
      await store.advance(id, index, attempt ? 'sending' : '', { state: 'unknown', note: IN_DOUBT, inspection });
    }
    // The plan's timer fires at the next start, and the asker is then told.
    await store.timers.reschedule(id, 0);
    ended.closed.push(id);
  }

  async function drop(id: string, error: unknown): Promise<void> {
    if (!(error instanceof OpsError && error.code === 'plan_altered')) throw error;
    await redis.del(PLAN_PREFIX + id);
    ended.dropped.push(id);
  }

  for await (const batch of ids)
    await Promise.all(batch.map((id) => close(id).catch((error: unknown) => drop(id, error))));
  return ended;
}

/** The ids of the API keys to restore. A backup cannot know which were revoked later, so the operator must choose. */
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
    throw usage(lines.filter(Boolean).join('\n'));
  }
  return new Set(keys.filter(({ name }) => names.includes(name)).map(({ id }) => id));
}

/** Revokes every API key that was not chosen, and returns the names of the keys that remain. */
export async function revokeAllBut(keys: ApiKeys, chosen: Set<string>): Promise<string[]> {
  for (const { id, name } of await keys.list()) if (!chosen.has(id)) await keys.revoke(name);
  return (await keys.list()).map(({ name }) => name);
}
