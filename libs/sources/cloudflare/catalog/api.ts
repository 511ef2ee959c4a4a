// What recipes know of Cloudflare: accounts, zones, and the interface through which they read.
import { z } from 'zod';
import type { Run } from '#libs/sources/kit';

export interface Account {
  /** The configured instance whose token reaches it. */
  instance: string;
  id: string;
  name: string;
}

/** A zone as the reader's cache has it. It may be minutes old, so a recipe reads afresh any fact that it reports. */
export interface Zone {
  id: string;
  /** Lower case, in punycode. */
  name: string;
  /** `free`, `pro`, `business`, `enterprise` or `unknown`. */
  plan: string;
  /** False until its name servers point at Cloudflare, and once they have moved away. */
  active: boolean;
  account: Account;
}

export type Query = Record<string, string | number | boolean | undefined>;

export interface ReadOptions {
  query?: Query;
  /** The R2 jurisdiction, which Cloudflare takes as a header. */
  jurisdiction?: string;
  /** Part of a scan over many zones, which gives way to small reads. */
  bulk?: boolean;
}

/**
 * Cloudflare as a recipe sees it. Every call passes the gate and the limiter, and a failure throws an `OpsError`.
 * Results are `unknown`: parse only the fields that the answer uses.
 */
export interface CloudflareApi {
  run: Run;
  accounts(): Promise<Account[]>;
  /** One account for each token, for lists that belong to a token and not to an account. */
  tokens(): Promise<Account[]>;
  /** Every zone of every account, from a cache. */
  directory(): Promise<Zone[]>;
  /** The zone that holds a host name or URL, however it is spelt. Asks back, with the nearest names, when none does. */
  zone(name: string): Promise<Zone>;

  /** The envelope's `result`. Null for the entry point of a phase that has no ruleset yet. */
  get(account: Account, path: string, options?: ReadOptions): Promise<unknown>;
  /** The rows of every page, or of enough pages for `limit` rows. */
  list(account: Account, path: string, options?: ReadOptions & { limit?: number }): Promise<unknown[]>;
  /** The number of rows of a page-style list, in one call. */
  count(account: Account, path: string, options?: ReadOptions): Promise<number>;
  /** `data.viewer`. Throws on any GraphQL error, and records the query's time filters as windows. */
  graphql(account: Account, query: string, variables: object, options?: Pick<ReadOptions, 'bulk'>): Promise<unknown>;
  /** Call this before a scan. If the rate limit will make so many calls slow, it tells the asker. */
  warnIfSlow(account: Account, calls: { rest?: number; graphql?: number }): Promise<void>;
}

const Label = z.string().catch('');

/**
 * A zone's `plan` as `free`, `pro`, `business` or `enterprise`, or null when Cloudflare does not say.
 * The field is deprecated, and resold plans have ids such as `partners_business`.
 */
export const PlanTier = z
  .object({ legacy_id: Label, name: Label })
  .transform(({ legacy_id, name }) => /free|pro|business|enterprise/.exec(`${legacy_id} ${name}`.toLowerCase())?.[0])
  .transform((tier) => tier ?? null)
  .catch(null);

/** Where R2 can promise to keep a bucket's data. A call sees the buckets of one jurisdiction only. */
export const JURISDICTIONS = ['default', 'eu', 'us', 'fedramp', 'fedramp-high'] as const;
export type Jurisdiction = (typeof JURISDICTIONS)[number];

/** Open only to accounts with a contract for it. Any other account is refused. */
export function needsContract(jurisdiction: Jurisdiction): boolean {
  return jurisdiction.startsWith('fedramp');
}
