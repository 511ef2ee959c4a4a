import { createHash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';
import { z } from 'zod';
import { isRecord } from '#libs/base';
import type { Receipt } from '#libs/sources/kit';
import { success } from '../read/http/envelope.ts';
import { maskSecrets } from '../read/http/mask.ts';
import { Mark, type Thing } from './procedure.ts';

/** How far Cloudflare's clock and ours may differ. */
export const CLOCK_SKEW_MS = 5_000;
const MAX_FIELD_LENGTH = 32_000;
const MAX_RESULT_LENGTH = 64_000;

/** What a step wrote, and when it was seen to be ours. A receipt without one cannot be undone. */
export const Proof = Mark.extend({ path: z.string(), jurisdiction: z.string().optional(), seenAt: z.number() });
export type Proof = z.infer<typeof Proof>;

export function markOf({ state, writtenAt }: Thing): Mark {
  const digest = createHash('sha256').update(stringify(state)).digest('hex');
  return { digest, writtenAt: Date.parse(writtenAt ?? '') || null };
}

export function isAsMarked(thing: Thing, mark: Mark): boolean {
  const { digest, writtenAt } = markOf(thing);
  return digest === mark.digest && writtenAt === mark.writtenAt;
}

export function receiptOf(result: unknown, ours: Thing | undefined): Receipt {
  const proof = ours && { ...markOf(ours), path: ours.path, jurisdiction: ours.jurisdiction, seenAt: Date.now() };
  return { response: responseOf(result), proof: proof ?? null };
}

/** What a program gets: masked as a read is, and without the fields that are too large to keep. */
export function responseOf(result: unknown): unknown {
  const fits = (value: unknown, length: number): boolean => JSON.stringify(value ?? null).length <= length;
  const small = isRecord(result)
    ? Object.fromEntries(Object.entries(result).filter(([, value]) => fits(value, MAX_FIELD_LENGTH)))
    : result;
  return success(fits(small, MAX_RESULT_LENGTH) ? maskSecrets(small ?? null) : null);
}
