import { actionRefusal, writableSources } from '#libs/changes';
import { MAX_OFFERS, whoAsked, type Offer, type Reply, type Request } from '#libs/messages';
import type { Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';

export type OfferDeps = Pick<Service, 'redis' | 'policy'>;

/**
 * Leaves out the offers whose click could only be refused, because the action is off or its source has no write token.
 * An agent gets none, since only a person may take one up.
 */
export async function usableOffers(
  { redis, policy }: OfferDeps,
  request: Request,
  offers: Reply['offers'] = [],
): Promise<Offer[] | undefined> {
  if (offers.length === 0 || whoAsked(request).kind === 'agent') return undefined;
  const writable = (await writableSources(redis)) ?? [];
  const allowed = catalogs
    .flatMap(({ name, changes }) => (writable.includes(name) ? (changes?.actions ?? []) : []))
    .filter((action) => !actionRefusal(action, policy));
  const usable = offers
    .filter((offer) => 'action' in offer)
    .filter(({ action }) => allowed.some(({ name }) => name === action));
  return usable.length > 0 ? usable.slice(0, MAX_OFFERS) : undefined;
}
