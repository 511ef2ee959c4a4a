import { randomBytes } from 'node:crypto';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { keyDigest } from '#libs/access';
import { createSealer, deriveKey } from '#libs/base';

export const LIFETIME_SECONDS = { code: 10 * 60, session: 12 * 3_600 };
type Kind = keyof typeof LIFETIME_SECONDS;

/**
 * A sign-in code or a session stands for an API key. The key is sealed under the token, of which Redis holds only a
 * hash, so neither gives it away alone. It is checked again at every request, so revoking it ends its sessions.
 */
export interface Sessions {
  issue(kind: Kind, apiKey: string): Promise<string>;
  /** The API key behind a token that is still good. */
  read(kind: Kind, token: string): Promise<string | undefined>;
  /** The same, for the last time. */
  spend(kind: Kind, token: string): Promise<string | undefined>;
}

export function createSessions(redis: Redis): Sessions {
  const placeOf = (kind: Kind, token: string): string => `console:${kind}:${keyDigest(token)}`;
  const open = (kind: Kind, token: string, sealed: Buffer | null): string | undefined =>
    sealed ? z.string().parse(createSealer(deriveKey(token, kind)).open(sealed, kind)) : undefined;

  return {
    async issue(kind, apiKey) {
      const token = randomBytes(24).toString('base64url');
      const sealed = createSealer(deriveKey(token, kind)).seal(apiKey, kind);
      await redis.set(placeOf(kind, token), sealed, 'EX', LIFETIME_SECONDS[kind]);
      return token;
    },
    read: async (kind, token) => open(kind, token, await redis.getBuffer(placeOf(kind, token))),
    spend: async (kind, token) => open(kind, token, await redis.getdelBuffer(placeOf(kind, token))),
  };
}
