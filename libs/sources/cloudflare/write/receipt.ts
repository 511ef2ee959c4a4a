// The receipt of an applied step, which holds the reply for the program and the proof that an undo needs.
import { createHash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';
import { z } from 'zod';
import { isRecord } from '#libs/base';
import type { Receipt } from '#libs/sources/kit';
import { success } from '../read/http/envelope.ts';
import { maskSecrets } from '../read/http/mask.ts';
import { Fingerprint, type Resource } from './procedure.ts';

/** How far Cloudflare's clock and ours may differ. */
export const CLOCK_SKEW_MS = 5_000;
const MAX_FIELD_LENGTH = 32_000;
const MAX_RESULT_LENGTH = 64_000;

/** Evidence of what a step wrote, and of when opsgate saw it. A receipt with no proof cannot be undone. */
export const Proof = Fingerprint.extend({ path: z.string(), jurisdiction: z.string().optional(), seenAt: z.number() });
export type Proof = z.infer<typeof Proof>;

export function fingerprint({ state, writtenAt }: Resource): Fingerprint {
  const digest = createHash('sha256').update(stringify(state)).digest('hex');
  return { digest, writtenAt: Date.parse(writtenAt ?? '') || null };
}

export function matchesFingerprint(resource: Resource, expected: Fingerprint): boolean {
  const { digest, writtenAt } = fingerprint(resource);
  return digest === expected.digest && writtenAt === expected.writtenAt;
}

export function makeReceipt(result: unknown, ours: Resource | undefined): Receipt {
  const proof = ours && { ...fingerprint(ours), path: ours.path, jurisdiction: ours.jurisdiction, seenAt: Date.now() };
  return { response: programResponse(result), proof: proof ?? null };
}

/**
 * Builds the reply that a program gets for a write. Secrets are masked as in a read, and oversized fields are dropped.
 */
export function programResponse(result: unknown): unknown {
  const fits = (value: unknown, length: number): boolean => JSON.stringify(value ?? null).length <= length;
  const small = isRecord(result)
    ? Object.fromEntries(Object.entries(result).filter(([, value]) => fits(value, MAX_FIELD_LENGTH)))
    : result;
  return success(fits(small, MAX_RESULT_LENGTH) ? maskSecrets(small ?? null) : null);
}
