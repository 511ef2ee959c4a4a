// Sends a watch's reads, with the rights that its owner and its place have at that moment.
import type { Phrase } from '#libs/base';
import {
  isGranted,
  REQUEST_LIFETIME_MS,
  type Allowance,
  type Asker,
  type Spending,
  type Watch,
  type WatchRead,
} from '#libs/messages';
import type { Unasked } from '../bulletins/index.ts';
import type { Verdict } from '../bulletins/rights.ts';
import { HOUR_MS, iso, MINUTE_MS } from './judging/time.ts';
import { reservedBy } from './quota.ts';
import type { WatchStore } from './store.ts';

/** An unhurried run can wait behind all the others that were due with it. */
const UNHURRIED_MS = 12 * HOUR_MS;

export interface Reading {
  id: string;
  read: WatchRead;
  at: number;
  pace: Allowance['pace'];
}

export interface Reads {
  /** Refuses too if the owner or the place lacks a source of the watch. */
  rights(watch: Watch): Promise<Verdict>;
  /** Safe to repeat. */
  send(watch: Watch, asker: Asker, reading: Reading): Promise<void>;
}

interface ReadsOptions extends Pick<Unasked, 'rights' | 'unattended'> {
  store: Pick<WatchStore, 'loads'>;
  now: () => number;
}

export function createReads({ rights, unattended, store, now }: ReadsOptions): Reads {
  // It takes every watch to work this out, so it is done once a minute and not for each of a thousand runs.
  let reserved: { minute: number; calls: Spending } | undefined;
  async function reservedNow(): Promise<Spending> {
    const minute = Math.floor(now() / MINUTE_MS);
    if (reserved?.minute !== minute) reserved = { minute, calls: reservedBy((await store.loads()).values()) };
    return reserved.calls;
  }

  return {
    async rights({ owner, since, place, sources }) {
      const verdict = await rights({ principal: owner, since, place, role: 'ask' });
      const lacking = verdict.kind === 'granted' && sources.find((source) => !isGranted(verdict.asker, source));
      return lacking ? { kind: 'refused', about: 'principal', reason: notGranted(lacking) } : verdict;
    },

    async send({ id: of, place, language, timezone, words }, asker, { id, read, at, pace }) {
      await unattended.ask({
        id,
        kind: 'watch',
        of,
        // Watches have their own share of the sandbox and of the kept results, and take none of their owners'.
        asker: { ...asker, person: `watches:${pace}` },
        place,
        asOf: iso(at),
        language,
        timezone,
        read: 'recipe' in read ? { ...read, words } : read,
        allowance: { pace, reserved: pace === 'prompt' ? {} : await reservedNow() },
        withinMs: pace === 'unhurried' ? UNHURRIED_MS : REQUEST_LIFETIME_MS,
      });
    },
  };
}

const notGranted = (source: string): Phrase => ({
  en: `A watch reads only what its owner and the place where it posts are both granted, and one of them lacks ${source}.`,
  ko: `감시는 소유자와 게시 위치 모두에 권한이 있는 것만 조회하는데, 둘 중 하나에 ${source} 권한이 없습니다.`,
});
