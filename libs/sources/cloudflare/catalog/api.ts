// The types that recipes use: accounts, zones, and the interface for reading from Cloudflare.
import { z } from 'zod';
import type { Run } from '#libs/sources/kit';
import type { Reviews } from './review.ts';

export const SOURCE = 'cloudflare';

export interface Account {
  /** The configured instance whose token can access this account. */
  instance: string;
  id: string;
  name: string;
}

/** A zone as the reader's cache has it. It may be minutes old, so a recipe reads afresh any fact that it reports. */
export interface Zone {
  id: string;
  /** The zone's name, in lower case and punycode. */
  name: string;
  /** The pricing plan: `free`, `pro`, `business`, `enterprise` or `unknown`. */
  plan: string;
  /** Whether the zone's name servers point at Cloudflare. False before they do, and after they have moved away. */
  active: boolean;
  /** Set on a zone with a CNAME setup, whose DNS is hosted elsewhere. */
  partial?: boolean;
  /** Set on a zone whose records are transferred from other name servers. */
  secondary?: boolean;
  account: Account;
}

export type Query = Record<string, string | number | boolean | undefined>;

export interface ReadOptions {
  query?: Query;
  /** The R2 jurisdiction, which Cloudflare takes as a header. */
  jurisdiction?: string;
  /**
   * Marks the read as part of a scan over many zones. The rate limiter lets small reads go ahead of such reads, and the
   * fleet snapshot may answer them.
   */
  bulk?: boolean;
  /** Keeps the fleet snapshot from answering. */
  live?: boolean;
}

/**
 * Cloudflare as a recipe sees it. Every call passes the gate and the limiter, and a failure throws an `OpsError`.
 * Results are `unknown`: parse only the fields that the answer uses.
 */
export interface CloudflareApi {
  run: Run;
  reviews: Reviews;
  accounts(): Promise<Account[]>;
  /** Returns one account for each token. Use it to read lists that belong to a token and not to an account. */
  tokens(): Promise<Account[]>;
  /** Every zone of every account, from a cache. */
  directory(): Promise<Zone[]>;
  /** Finds the zone of a host name or URL in any spelling. If no zone matches, offers the asker the nearest names. */
  zone(name: string): Promise<Zone>;

  /** Returns the reply's `result`. That field is null for the entry point of a phase that has no ruleset yet. */
  get(account: Account, path: string, options?: ReadOptions): Promise<unknown>;
  /** The rows of every page, or of enough pages for `limit` rows. */
  list(account: Account, path: string, options?: ReadOptions & { limit?: number }): Promise<unknown[]>;
  /** Counts the rows of a list that has numbered pages, using a single call. */
  count(account: Account, path: string, options?: ReadOptions): Promise<number>;
  /**
   * Returns the reply's `data.viewer`. Throws on any GraphQL error, and records the query's time filters as windows.
   */
  graphql(account: Account, query: string, variables: object, options?: Pick<ReadOptions, 'bulk'>): Promise<unknown>;
  /** Warns the asker if the rate limit will make this many calls slow. Call it before a scan. */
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

/** Whether a jurisdiction is open only to accounts that have a contract for it. Cloudflare refuses other accounts. */
export function needsContract(jurisdiction: Jurisdiction): boolean {
  return jurisdiction.startsWith('fedramp');
}
