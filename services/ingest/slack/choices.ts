import type { Language, Phrase } from '#libs/base';
import { cardHeadline } from '#libs/changes';
import type { Answer, Reply } from '#libs/messages';
import { isInChannel, isPrivate } from '../privacy.ts';
import type { Results } from '../results.ts';
import { codeAnswer, RATED, withheldFrom } from '../review-wording.ts';
import type { Reviews } from '../reviews.ts';
import type { Clicker, Desk } from '../surface.ts';
import { isMark, isReview, type Choice, type Decide, type Mark, type Review, type Revisit } from './buttons.ts';
import type { Walks } from './triage.ts';

const SETTLED = {
  en: 'This card is no longer open, so your click changed nothing.',
  ko: '이미 끝난 카드여서 이번 클릭으로 바뀐 것은 없습니다.',
};
const NOT_YOURS = {
  en: 'I cannot open that request for you. That takes an approver, or a click in its own thread, within 7 days.',
  ko: '이 요청을 열 수 없습니다. 7일 안에 승인자가 누르거나 원래 스레드에서 눌러야 합니다.',
};
const EXPIRED = {
  en: 'That answer has expired: answers are kept for a day. Ask the question again.',
  ko: '보관 기간(하루)이 지나 만료된 답변입니다. 다시 질문해 주세요.',
};

export type Outcome =
  /** The thread shows what comes of it. Should nothing come, `whyUnheard` has a word for the clicker. */
  | { kind: 'handed_in'; whyUnheard?: () => Promise<string | undefined> }
  /** For the clicker alone. */
  | { kind: 'told'; answer: Answer }
  /** For the clicker alone, and for the audit log. */
  | { kind: 'refused'; reason: Phrase };

export interface ChoiceOptions {
  desk: Desk;
  results: Pick<Results, 'read' | 'summary'>;
  reviews: Pick<Reviews, 'rate'>;
}

/** Does what a button asks, for a clicker who has been admitted. */
export type Choose = (choice: Choice, clicker: Clicker) => Promise<Outcome>;

const told = (headline: string): Outcome => ({ kind: 'told', answer: { headline } });

export function createChooser({ desk, results, reviews }: ChoiceOptions, walks: Pick<Walks, 'mark'>): Choose {
  async function decide({ planId, hash, to }: Decide, { asker }: Clicker, language: Language): Promise<Outcome> {
    const heard = await desk.decide({ planId, hash, verdict: to, decider: asker });
    if (heard.kind === 'sent') return { kind: 'handed_in', whyUnheard: heard.whyUnheard };
    // The desk has put its own denial on record.
    if (heard.kind === 'denied') return told(heard.reason[language]);
    const card = heard.seen.cards?.find(({ id }) => id === planId);
    return told([SETTLED[language], card && cardHeadline(card, language)].filter(Boolean).join('\n'));
  }

  async function revisit({ requestId: id, to }: Revisit, clicker: Clicker): Promise<Outcome> {
    return (await desk.revisit(clicker, { id, to })) ? { kind: 'handed_in' } : { kind: 'refused', reason: NOT_YOURS };
  }

  async function review({ requestId, to }: Review, clicker: Clicker, language: Language): Promise<Outcome> {
    const reply = await results.read(requestId);
    if (reply === undefined || !isInSightOf(clicker, reply)) return told(EXPIRED[language]);
    if (to === 'show_code') {
      const reason = withheldFrom(clicker.asker, reply);
      return reason ? { kind: 'refused', reason } : { kind: 'told', answer: codeAnswer(reply, language) };
    }
    const isGood = to === 'rate_good';
    await reviews.rate(reply, clicker, isGood);
    return told(RATED[isGood ? 'good' : 'bad'][language]);
  }

  async function mark(choice: Mark, clicker: Clicker, language: Language): Promise<Outcome> {
    const reply = await results.read(choice.requestId);
    return reply && isInSightOf(clicker, reply) ? walks.mark(reply, choice, clicker) : told(EXPIRED[language]);
  }

  return (choice, clicker) => {
    if (isMark(choice)) return mark(choice, clicker, choice.language);
    if (isReview(choice)) return review(choice, clicker, choice.language);
    return 'planId' in choice ? decide(choice, clicker, choice.language) : revisit(choice, clicker);
  };
}

/** Rights were checked for the channel of the click, so they say nothing of another's answer given elsewhere. */
function isInSightOf({ origin: here, asker }: Clicker, reply: Reply): boolean {
  const { origin, asker: author } = reply.request;
  if (!isInChannel(here) && asker.id === author.id) return true;
  return here.surface === 'slack' && origin.surface === 'slack' && here.channel === origin.channel && !isPrivate(reply);
}
