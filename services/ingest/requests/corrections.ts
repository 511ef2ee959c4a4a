// A change that still waits can be corrected in words. Its card is then rejected, so that nobody approves both.
import type { Received, Reply, Turn } from '#libs/messages';
import { catalogs } from '#libs/sources';
import { createMatcher, previousTurn, type Matcher } from '#libs/understanding';
import type { Decisions } from '../decisions/decisions.ts';
import type { Results } from '../results/results.ts';

/** The statuses of a change of which nothing has been sent. */
const UNMADE = ['awaiting_approval', 'clarify', 'refused', 'rejected', 'expired'];

interface CorrectionOptions {
  results: Pick<Results, 'summary'>;
  decisions: Pick<Decisions, 'decide'>;
}

/** Rejects the card that a message corrects, and returns the history, with a mark on a change that is past correcting. */
export type TakeCorrection = (received: Received) => Promise<Turn[]>;

export function createCorrections({ results, decisions }: CorrectionOptions): TakeCorrection {
  // Only a message that follows a waiting card needs it. It reads no forms, whose words take a second to load.
  let matcher: Matcher | undefined;

  function corrects(received: Received): boolean {
    const { input, readOnly } = received.request;
    if (readOnly || !('text' in input)) return false;
    matcher ??= createMatcher(catalogs.map((catalog) => ({ ...catalog, subjects: [] })));
    return matcher(input.text, previousTurn(received, matcher, catalogs)).corrects === true;
  }

  async function withdraw({ cards = [] }: Reply, received: Received): Promise<void> {
    const { asker } = received.request;
    // Someone else's card is not withdrawn by words, even by an approver's.
    const card = cards.find(({ state, requester }) => state === 'pending' && requester === asker.id);
    if (card && corrects(received)) await decisions.decide({ planId: card.id, verdict: 'reject', decider: asker });
  }

  return async (received) => {
    const { history } = received;
    const last = history.at(-1);
    // The turn of a card holds nothing but its words.
    if (!last || last.recipe || last.form || last.code) return history;
    const reply = await results.summary(last.id);
    if (!reply) return history;
    if (!UNMADE.includes(reply.status)) return history.with(-1, { ...last, isSettled: true });
    await withdraw(reply, received);
    return history;
  };
}
