/**
 * No span of `windowMs` holds more than `limit` calls. The calls up to `bulkLimit` go to whoever comes first.
 * The rest are a reserve, most of which is kept for people who have used little.
 */
export interface Quota {
  name: string;
  limit: number;
  bulkLimit: number;
  windowMs: number;
}

/** The share of the reserve that a call may use: for anyone, and for a modest person, who has used little. */
const REACH = {
  bulk: { anyone: 0, modest: 2 / 3 },
  // Someone whose own scan is waiting can still ask a small question.
  small: { anyone: 1 / 4, modest: 1 },
};
/** A person is modest until their own calls in the window come to this much of the reserve. */
const MODEST_SHARE = 2 / 3;

/**
 * A call may go while the window holds fewer than `anyone` calls. It may also go while the window holds fewer than
 * `modest`, if fewer than `own` of them are this person's.
 */
export function callCeilings({ limit, bulkLimit }: Quota, bulk: boolean): Record<'anyone' | 'modest' | 'own', number> {
  const reserve = limit - bulkLimit;
  const { anyone, modest } = REACH[bulk ? 'bulk' : 'small'];
  return {
    anyone: bulkLimit + Math.ceil(reserve * anyone),
    modest: bulkLimit + Math.floor(reserve * modest),
    own: Math.max(Math.ceil(reserve * MODEST_SHARE), 1),
  };
}
