// Takes up one of a reply's offers, from any interface. The click supplies only which offer is meant. What it asks for
// is read from the stored reply, and is asked for in the clicker's name and with the clicker's rights.
import type { Redis } from 'ioredis';
import type { Reply } from '#libs/messages';
import type { Decisions } from '../decisions/decisions.ts';
import { askOnce, type Clicker } from '../decisions/revisits.ts';
import type { Results } from '../results/results.ts';
import type { Intake } from './intake.ts';

/**
 * Returns the id of the request that will answer with a card or a refusal. That is an earlier click's request, if it is
 * still open. Returns undefined if the reply has no such offer for this clicker. The caller has checked that the
 * clicker may see the reply, and may ask.
 */
export type TakeOffer = (clicker: Clicker, reply: Reply, index: number) => Promise<string | undefined>;

interface OfferOptions {
  redis: Redis;
  results: Pick<Results, 'summary'>;
  intake: Pick<Intake, 'submit'>;
  decisions: Pick<Decisions, 'revisit'>;
}

export function createOffers(options: OfferOptions): TakeOffer {
  const { intake, decisions } = options;
  return async (clicker, { request: { id, language }, offers }, index) => {
    const offer = offers?.[index];
    if (!offer) return undefined;
    if ('revisit' in offer) return decisions.revisit({ ...clicker, language }, offer.revisit);
    if ('say' in offer)
      return intake.submit({ ...clicker, language, input: { text: offer.say } }).then(() => clicker.id);
    return askOnce(options, clicker, `offer:${id}:${index}`, () =>
      intake.submit({ ...clicker, language, input: { text: offer.text }, change: offer.recipe }),
    );
  };
}
