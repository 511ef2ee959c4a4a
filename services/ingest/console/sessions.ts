import { randomBytes } from 'node:crypto';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { keyDigest } from '#libs/access';
import { createSealer, deriveKey } from '#libs/base';

export const LIFETIME_SECONDS = { code: 10 * 60, session: 12 * 3_600 };
type TokenKind = keyof typeof LIFETIME_SECONDS;

/**
 * A sign-in code or a session token stands for an API key. The key is encrypted with the token, and Redis holds only
 * the token's hash, so Redis alone reveals neither the key nor the token. The key is checked at every request, so
 * revoking a key ends its sessions.
 */
export interface Sessions {
  issue(kind: TokenKind, apiKey: string): Promise<string>;
  /** Returns the API key that a token stands for, or undefined if the token is unknown or has expired. */
  read(kind: TokenKind, token: string): Promise<string | undefined>;
  /** Reads the API key, and deletes the token. */
  spend(kind: TokenKind, token: string): Promise<string | undefined>;
}

export function createSessions(redis: Redis): Sessions {
  const redisKey = (kind: TokenKind, token: string): string => `console:${kind}:${keyDigest(token)}`;
  const open = (kind: TokenKind, token: string, sealed: Buffer | null): string | undefined =>
    sealed ? z.string().parse(createSealer(deriveKey(token, kind)).open(sealed, kind)) : undefined;

  return {
    async issue(kind, apiKey) {
      const token = randomBytes(24).toString('base64url');
      const sealed = createSealer(deriveKey(token, kind)).seal(apiKey, kind);
      await redis.set(redisKey(kind, token), sealed, 'EX', LIFETIME_SECONDS[kind]);
      return token;
    },
    read: async (kind, token) => open(kind, token, await redis.getBuffer(redisKey(kind, token))),
    spend: async (kind, token) => open(kind, token, await redis.getdelBuffer(redisKey(kind, token))),
  };
}
