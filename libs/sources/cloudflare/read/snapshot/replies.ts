// The snapshot as one request sees it: it gives a kept reply if that is still good, and else reads and keeps a new one.
import { z } from 'zod';
import { OpsError, type Logger } from '#libs/base';
import type { Redis } from 'ioredis';
import type { Run, SnapshotUse } from '#libs/sources/kit';
import type { Account, CloudflareApi } from '../../catalog/api.ts';
import { checkAuditLog, lastCheck, revisionOf, type Check } from './audit-check.ts';
import type { Lifetime } from './lifetimes.ts';
import { DAY_MS, LOG_LAG_MS } from './limits.ts';
import { readMarks } from './marks.ts';
import { digest, type Store } from './store.ts';

const Kept = z.object({ revision: z.string(), readAt: z.number(), reply: z.unknown() });

/** One read of one zone. */
export interface ZoneRead {
  account: Account;
  zoneId: string;
  /** Tells this read from every other. */
  name: string;
  template: string;
  lifetime: Lifetime;
  send(api: CloudflareApi): Promise<unknown>;
}

/** A kept reply that an answer used. */
export interface Reuse {
  read: ZoneRead;
  /** Every change before this time is in the reply. */
  goodUpTo: number;
}

export interface Replies {
  reused: Reuse[];
  /** Whether an earlier question may have kept some of the account's replies. It makes no call. */
  isWarm(account: Account): Promise<boolean>;
  /** Whether the account's audit log could be checked. If not, nothing is reused or kept. */
  isChecked(account: Account): Promise<boolean>;
  /** Returns the kept reply, if there is a good one. */
  find(read: ZoneRead): Promise<{ reply: unknown } | undefined>;
  findOrRead(read: ZoneRead): Promise<unknown>;
}

export interface RepliesDeps {
  redis: Redis;
  storeOf: (account: Account) => Store;
  openLive: (run: Run) => CloudflareApi;
  now: () => number;
  log: Logger;
}

export function openReplies({ redis, storeOf, openLive, now, log }: RepliesDeps, run: Run, use: SnapshotUse): Replies {
  const checks = new Map<string, Promise<Check | undefined>>();
  const inFlight = new Map<string, Promise<unknown>>();
  const reused: Reuse[] = [];

  /** The snapshot only saves calls, so its own failure never fails an answer. */
  function giveUp(error: unknown): undefined {
    run.signal.throwIfAborted();
    if (!(error instanceof OpsError)) log.warn({ err: error }, 'the fleet snapshot failed');
  }

  /** Reads live, and tells whether the result is whole. `onGap` is told why it is not. */
  async function readLive<Value>(
    send: (api: CloudflareApi) => Promise<Value>,
    onGap?: Run['incomplete'],
  ): Promise<{ value: Value; isWhole: boolean }> {
    let isWhole = true;
    const incomplete: Run['incomplete'] = (gap) => {
      isWhole = false;
      onGap?.(gap);
    };
    return { value: await send(openLive({ ...run, incomplete })), isWhole };
  }

  /** The check passes the gate like any call, so no kept reply reaches an asker without the grant. */
  function checkOf(account: Account): Promise<Check | undefined> {
    const key = `${account.instance} ${account.id}`;
    const check =
      checks.get(key) ??
      checkAuditLog(storeOf(account), account.id, now(), (query, limit) =>
        readLive((api) => api.list(account, `/accounts/${account.id}/logs/audit`, { query, limit })),
      ).catch(giveUp);
    checks.set(key, check);
    return check;
  }

  /** Finds the zone's revision, which is undefined when nothing may be kept, and the reply that was kept with it. */
  async function lookUp(read: ZoneRead): Promise<{ revision?: string; found?: { reply: unknown } }> {
    const { account, zoneId, name, lifetime } = read;
    const check = await checkOf(account);
    if (!check) return {};
    const stored = use === 'reuse' ? storeOf(account).get(name) : undefined;
    const [marks, value] = (await Promise.all([readMarks(redis, [zoneId, account.id]), stored]).catch(giveUp)) ?? [];
    if (marks === undefined) return {};

    const revision = digest(revisionOf(check, zoneId), marks);
    const kept = Kept.safeParse(value).data;
    if (kept?.revision !== revision) return { revision };
    const { readAt, reply } = kept;
    const keptForMs = lifetime(reply);
    if (now() - readAt >= keptForMs) return { revision };
    reused.push({ read, goodUpTo: keptForMs === DAY_MS ? Math.max(readAt, check.at - LOG_LAG_MS) : readAt });
    return { revision, found: { reply } };
  }

  async function findOrRead(read: ZoneRead): Promise<unknown> {
    const readAt = now();
    const { revision, found } = await lookUp(read);
    if (found) return found.reply;
    const { value: reply, isWhole } = await readLive(
      (api) => read.send(api),
      (gap) => run.incomplete(gap),
    );
    if (revision !== undefined) {
      const forMs = isWhole ? readAt + read.lifetime(reply) - now() : 0;
      await storeOf(read.account).keep(read.name, { revision, readAt, reply }, forMs).catch(giveUp);
    }
    return reply;
  }

  return {
    reused,
    isWarm: async (account) =>
      use === 'reuse' && (await lastCheck(storeOf(account), account.id, now()).catch(giveUp)) !== undefined,
    isChecked: async (account) => (await checkOf(account)) !== undefined,
    find: async (read) => (await lookUp(read)).found,
    findOrRead(read) {
      const reply = inFlight.get(read.name) ?? findOrRead(read).finally(() => inFlight.delete(read.name));
      inFlight.set(read.name, reply);
      return reply;
    },
  };
}
