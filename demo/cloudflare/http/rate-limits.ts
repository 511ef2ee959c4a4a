import { isAccountOwned, type Token } from '../account/tokens.ts';
import { failure, graphqlFailure, type Reply } from './reply.ts';
import { MINUTE, SECOND } from '../../synthetic/time.ts';
import type { ApiCall } from './route.ts';

export interface RateLimits {
  /** Calls of any kind that one user, or one account-owned token, may make in a window. */
  requests: number;
  /** How many of the calls in a window may be GraphQL queries. */
  graphql: number;
  /** The length of the window. A caller who exceeds a limit is locked out for this long too. */
  windowMs: number;
}

/** A token bucket that refills steadily. One call over the limit locks the caller out for a whole window. */
class Quota {
  readonly #size: number;
  readonly #windowMs: number;
  #used = 0;
  #usedAt = 0;
  #lockedUntil = 0;

  constructor(size: number, windowMs: number) {
    this.#size = size;
    this.#windowMs = windowMs;
  }

  take(now: number): { granted: boolean; remaining: number; resetSeconds: number } {
    const refillPerMs = this.#size / this.#windowMs;
    this.#used = Math.max(0, this.#used - Math.max(0, now - this.#usedAt) * refillPerMs);
    this.#usedAt = now;
    if (now >= this.#lockedUntil && this.#used + 1 > this.#size) this.#lockedUntil = now + this.#windowMs;
    if (now < this.#lockedUntil) {
      return { granted: false, remaining: 0, resetSeconds: Math.ceil((this.#lockedUntil - now) / SECOND) };
    }
    this.#used += 1;
    const resetSeconds = Math.ceil(this.#used / refillPerMs / SECOND);
    return { granted: true, remaining: Math.floor(this.#size - this.#used), resetSeconds };
  }
}

export type Throttle = (call: ApiCall, handle: () => Reply) => Reply;

export function createThrottle(limits: Partial<RateLimits>): Throttle {
  const { requests = 1200, graphql = 300, windowMs = 5 * MINUTE } = limits;
  const quotas = new Map<Token | 'user', { all: Quota; graphql: Quota }>();

  return ({ token, path, now }, handle) => {
    // Tokens that the account does not own all belong to the same user, so they share one quota.
    const owner = isAccountOwned(token) ? token : 'user';
    const quota = quotas.get(owner) ?? { all: new Quota(requests, windowMs), graphql: new Quota(graphql, windowMs) };
    quotas.set(owner, quota);

    const { granted, remaining, resetSeconds } = quota.all.take(now);
    const headers = {
      ratelimit: `"default";r=${remaining};t=${resetSeconds}`,
      'ratelimit-policy': `"default";q=${requests};w=${Math.ceil(windowMs / SECOND)}`,
    };
    if (!granted) {
      const throttled = failure(429, 971, 'Please wait and consider throttling your request speed');
      return { ...throttled, headers: { ...headers, 'retry-after': String(resetSeconds) } };
    }
    if (path === '/graphql' && !quota.graphql.take(now).granted) {
      const message = 'rate limiter budget depleted, try again after 5 minutes';
      return { ...graphqlFailure({ message, code: 'budget' }, now), headers };
    }
    return { ...handle(), headers };
  };
}
