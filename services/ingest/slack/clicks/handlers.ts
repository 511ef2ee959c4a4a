// What each Slack button does.
import type { Language, Phrase } from '#libs/base';
import { cardHeadline } from '#libs/changes';
import { isUnattended, replyDestination, type Answer, type Place, type Reply } from '#libs/messages';
import { KEEP_WORDS } from '#libs/understanding';
import type { Bulletins } from '../../bulletins/bulletins.ts';
import type { BulletinStore } from '../../bulletins/store.ts';
import type { Decisions } from '../../decisions/decisions.ts';
import { ALREADY_ASKED, NOT_YOURS, type Clicker } from '../../decisions/revisits.ts';
import { isPrivate } from '../../replies/private-replies.ts';
import type { Intake } from '../../requests/intake.ts';
import type { TakeOffer } from '../../requests/offers.ts';
import type { Results } from '../../results/results.ts';
import { codeAnswer, whyCodeIsWithheld } from '../../reviews/show-code.ts';
import { RATED, type Reviews } from '../../reviews/reviews.ts';
import {
  isChoice,
  isMark,
  isReview,
  type ButtonAction,
  type Choose,
  type Decide,
  type Extend,
  type Mark,
  type Press,
  type Review,
  type Revisit,
} from '../view/buttons.ts';

const SETTLED = {
  en: 'This card is no longer open, so your click changed nothing.',
  ko: '이미 끝난 카드여서 이번 클릭으로 바뀐 것은 없습니다.',
};
const EXPIRED = {
  en: 'That answer has expired: answers are kept for a day. Ask the question again.',
  ko: '보관 기간(하루)이 지나 만료된 답변입니다. 다시 질문해 주세요.',
};

export type ClickResult =
  /** The thread will show the effect. If it does not, `whyStalled` gives a message for the clicker. */
  | { kind: 'submitted'; whyStalled?: () => Promise<string | undefined> }
  /** The answer is shown only to the clicker. */
  | { kind: 'told'; answer: Answer }
  /** The reason is shown only to the clicker, and is recorded in the audit log. */
  | { kind: 'refused'; reason: Phrase };

interface HandlerOptions {
  decisions: Pick<Decisions, 'decide' | 'revisit'>;
  intake: Pick<Intake, 'submit'>;
  takeOffer: TakeOffer;
  results: Pick<Results, 'read' | 'summary'>;
  reviews: Pick<Reviews, 'rate'>;
  bulletins: Pick<Bulletins, 'press'>;
  store: Pick<BulletinStore, 'read'>;
  markTriage: (reply: Reply, mark: Mark, clicker: Clicker) => Promise<ClickResult>;
}

/** Does what a button asks. The clicker has already passed the access check. */
export type HandleClick = (buttonAction: ButtonAction, clicker: Clicker) => Promise<ClickResult>;

const told = (headline: string): ClickResult => ({ kind: 'told', answer: { headline } });

/** `opened` is the request that answers a click. If an earlier click opened it, this one has nothing new to show. */
function askedOnce(opened: string, clicker: Clicker, language: Language): ClickResult {
  return opened === clicker.id ? { kind: 'submitted' } : told(ALREADY_ASKED[language]);
}

export function createClickHandler(options: HandlerOptions): HandleClick {
  const { decisions, intake, takeOffer, results, reviews, bulletins, store, markTriage } = options;

  async function decide({ to, ...plan }: Decide, { asker }: Clicker, language: Language): Promise<ClickResult> {
    const decided = await decisions.decide({ ...plan, verdict: to, decider: asker });
    if (decided.kind === 'sent') return { kind: 'submitted', whyStalled: decided.whyStalled };
    // `decide` has already recorded its denial in the audit log.
    if (decided.kind === 'denied') return told(decided.reason[language]);
    const card = decided.seen.cards?.find(({ id }) => id === plan.planId);
    return told([SETTLED[language], card && cardHeadline(card, language)].filter(Boolean).join('\n'));
  }

  async function revisit({ requestId: id, to }: Revisit, clicker: Clicker): Promise<ClickResult> {
    return (await decisions.revisit(clicker, { id, to }))
      ? { kind: 'submitted' }
      : { kind: 'refused', reason: NOT_YOURS };
  }

  async function extend(
    { requestId: id, noticeId }: Extend,
    clicker: Clicker,
    language: Language,
  ): Promise<ClickResult> {
    const notice = (await results.summary(id))?.notices?.find((each) => each.id === noticeId);
    const opened = notice && (await decisions.revisit(clicker, { id, to: 'extend', steps: notice.steps }));
    return opened ? askedOnce(opened, clicker, language) : { kind: 'refused', reason: NOT_YOURS };
  }

  async function review({ requestId, to }: Review, clicker: Clicker, language: Language): Promise<ClickResult> {
    const reply = await results.read(requestId);
    if (reply === undefined || !isShownTo(clicker, reply)) return told(EXPIRED[language]);
    if (to === 'show_code') {
      const reason = whyCodeIsWithheld(clicker.asker, reply);
      return reason ? { kind: 'refused', reason } : { kind: 'told', answer: codeAnswer(reply, language) };
    }
    const isGood = to === 'rate_good';
    await reviews.rate(reply, clicker, isGood);
    return told(RATED[isGood ? 'good' : 'bad'][language]);
  }

  async function mark(buttonAction: Mark, clicker: Clicker, language: Language): Promise<ClickResult> {
    const reply = await results.read(buttonAction.requestId);
    return reply && isShownTo(clicker, reply) ? markTriage(reply, buttonAction, clicker) : told(EXPIRED[language]);
  }

  /** Submits the chosen form or change as a request of the clicker's own, so it has the clicker's rights. */
  async function choose({ to, requestId, at }: Choose, clicker: Clicker, language: Language): Promise<ClickResult> {
    const reply = await results.read(requestId);
    if (!reply || !isShownTo(clicker, reply)) return told(EXPIRED[language]);
    // Direct messages are one conversation across threads, so the click joins the answer's and not the thread's.
    const { conversation } = isPrivate(reply) || isUnattended(reply.request) ? clicker : reply.request;
    if (to === 'offer') {
      const opened = await takeOffer({ ...clicker, conversation }, reply, at);
      return opened ? askedOnce(opened, clicker, language) : { kind: 'refused', reason: NOT_YOURS };
    }
    const choice = reply.choices?.[at];
    if (!choice) return told(EXPIRED[language]);
    await intake.submit({ ...clicker, conversation, language, input: { form: choice.form } });
    return { kind: 'submitted' };
  }

  async function keep(requestId: string, clicker: Clicker, language: Language): Promise<ClickResult> {
    const reply = await results.read(requestId);
    if (!reply || !isShownTo(clicker, reply)) return told(EXPIRED[language]);
    const { conversation } = isPrivate(reply) ? clicker : reply.request;
    await intake.submit({
      ...clicker,
      conversation,
      language,
      input: { text: KEEP_WORDS[language] },
      keeps: requestId,
    });
    return { kind: 'submitted' };
  }

  async function press({ bulletinId, ...button }: Press, clicker: Clicker, language: Language): Promise<ClickResult> {
    const bulletin = await store.read(bulletinId);
    if (!bulletin || !isIn(clicker, bulletin.place)) return told(EXPIRED[language]);
    return told((await bulletins.press({ ...clicker, language }, bulletin, button))[language]);
  }

  return (buttonAction, clicker) => {
    if (buttonAction.to === 'press') return press(buttonAction, clicker, buttonAction.language);
    if (buttonAction.to === 'watch') return keep(buttonAction.requestId, clicker, buttonAction.language);
    if (isChoice(buttonAction)) return choose(buttonAction, clicker, buttonAction.language);
    if (buttonAction.to === 'extend') return extend(buttonAction, clicker, buttonAction.language);
    if (isMark(buttonAction)) return mark(buttonAction, clicker, buttonAction.language);
    if (isReview(buttonAction)) return review(buttonAction, clicker, buttonAction.language);
    return 'planId' in buttonAction
      ? decide(buttonAction, clicker, buttonAction.language)
      : revisit(buttonAction, clicker);
  };
}

/**
 * Whether the reply is shown where the click came from. The clicker's rights were checked for that channel only, so
 * those rights do not cover an answer that was given elsewhere.
 */
function isShownTo(clicker: Clicker, reply: Reply): boolean {
  const [here, there] = [replyDestination(clicker), replyDestination(reply.request)];
  if (there.kind === 'handler') return isIn(clicker, there.place);
  if (!here.isShared && clicker.asker.id === reply.request.asker.id) return true;
  return here.kind === 'thread' && there.kind === 'thread' && here.channel === there.channel && !isPrivate(reply);
}

function isIn(clicker: Clicker, place: Place): boolean {
  const here = replyDestination(clicker);
  if (place.kind === 'direct') return !here.isShared && clicker.asker.id === `slack:${place.user}`;
  return place.kind === 'channel' && here.kind === 'thread' && here.channel === place.channel;
}
