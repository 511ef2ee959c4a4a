/** Where R2 can promise to keep a bucket's data. A call sees the buckets of one jurisdiction only. */
export const JURISDICTIONS = ['default', 'eu', 'us', 'fedramp', 'fedramp-high'] as const;
export type Jurisdiction = (typeof JURISDICTIONS)[number];

/** Open only to accounts with a contract for it. Any other account is refused. */
export function needsContract(jurisdiction: Jurisdiction): boolean {
  return jurisdiction.startsWith('fedramp');
}
