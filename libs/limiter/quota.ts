/**
 * A rate limit: at most `limit` calls are made in any span of `windowMs`. The first `bulkLimit` calls are first come,
 * first served. The rest are a reserve, most of which is kept for people who have made few calls.
 */
export interface Quota {
  name: string;
  limit: number;
  bulkLimit: number;
  windowMs: number;
}

/** The share of the reserve that each kind of call may use. `modest` is for a person who has made few calls. */
const REACH = {
  bulk: { anyone: 0, modest: 2 / 3 },
  // Someone whose own scan is waiting can still ask a small question.
  small: { anyone: 1 / 4, modest: 1 },
};
/** A person counts as modest until their own calls in the window reach this share of the reserve. */
const MODEST_SHARE = 2 / 3;

/**
 * Returns the limits for one call. The call may be made while the window holds fewer than `anyone` calls. It may also
 * be made while the window holds fewer than `modest` calls, if this person made fewer than `own` of them.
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
