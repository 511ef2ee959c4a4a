// The words of a follow-up can all fit the last subject, and the edit still answer another question. It is then dropped.
import type { Condition, Form } from '#libs/messages';
import { hasHint, hasLoose, isSame } from '../../draft/draft.ts';
import { fieldFor, isInventory, isLog, takesShape } from '../../subjects/traits.ts';
import { picksMoment } from '../leaning.ts';
import type { Edit } from './edit.ts';
import { showsShare, spoilsRate } from './figures.ts';

const WHICH = /\bwhich\b|어떤|어느(?! ?정도)|무슨|뭐 |뭘/i;
/** 값 is "value", and 설정 "setting". */
const SETTING = /(?<![가-힣])값|설정|\b(?:settings?|config|configured|set to)\b/i;
/** "Tell me if…", and "넘으면" (if it goes over). */
const WATCH = /\b(?:tell|ping|let|alert|notify|warn) (?:me|us) (?:know )?(?:if|when)\b|[넘되지]으?면 (?:알려|말해)/i;
/** A question for a place or a sender, and then a short one. 어디 is "where". */
const GUESS = /(?:\bwh(?:ere|o)\b|어디)[^,?]*[,?] ?(?!(?:for|on|in|among) )\S+(?: \S+)?\?$/i;

const MISREADINGS: Record<string, (form: Form, edit: Edit) => boolean> = {
  spoilsRate: (_, edit) => spoilsRate(edit),
  /** In "back to the 520s", the condition only says which question is meant. */
  namesAnotherQuestion: (_, { hints, narrowing, previous: { where = [] } }) => {
    const differs = (given: Condition): boolean =>
      where.some((own) => own.field === given.field && !isSame(own, given));
    return hints.has('return') && narrowing.some(differs);
  },
  /** After the queries for a name, "what is its value?" is about the record. Events have no settings. */
  asksForSetting: (_, { subject, text, parts }) => subject.kind === 'dataset' && SETTING.test(text) && !parts.show,
  /** After firewall events, "any 5xx then?" is about all traffic. */
  asksForStatus: (_, edit) =>
    edit.subject.kind === 'dataset' &&
    !edit.subject.implied &&
    !hasHint(edit, 'pronoun', 'only') &&
    edit.narrowing.some(({ field, not }) => !not && takesShape(edit.subject.fields[field], 'status')),
  /** "That day" after a peak is not known, and "the same stretch of October" is not all of October. */
  asksForUnknownTime: ({ window }, { hints, parts, previous }) =>
    hints.has('then') &&
    (parts.window
      ? window === parts.window && window !== previous.window && !/\d:\d\d|o'clock/.test(window)
      : picksMoment(previous)),
  /** "몇 건 걸렸어" (how many did it catch?) counts events, and not the things of a list. */
  countsCatches: (_, { subject, text }) => subject.kind === 'resource' && /(?:몇 ?[번건]|건수|횟수).*걸렸/.test(text),
  /** In "from where, Hacker News?", the end guesses at the answer. A guess of another field shows a wrong grouping. */
  guessesOtherField: (_, { parts: { by }, narrowing, hints, text }) =>
    by !== undefined &&
    GUESS.test(text) &&
    !hints.has('only') &&
    narrowing.some(({ field, not }) => !not && !by.includes(field)),
  /** "위에 세 개 차단해" (block the top three) repeats the last answer's action as an order. */
  ordersAction: (_, { text }) => /(?:차단|허용|챌린지|삭제) ?(?:해|하자|걸어|걸자)[.!~]*$/.test(text),
  /** After a change, "what is it now?" is about the thing that was changed. */
  asksForPresent: (_, { subject, parts }) => isLog(subject) && parts.window === 'now' && !parts.where,
  /** After an event, "show me that rule" asks for the rule, and not for more of its events. */
  asksForThing: (_, { subject, parts, loose, hints }) =>
    isLog(subject) &&
    hints.has('that') &&
    Object.keys(parts).join() === 'where' &&
    !hints.has('everything') &&
    loose.every(
      ({ sense }) =>
        sense.kind === 'removal' ||
        (sense.kind === 'condition' &&
          !subject.fields[sense.condition.field]?.literals &&
          !subject.fields[sense.condition.field]?.values),
    ),
  /** After two addresses, "that one" does not say which. */
  picksOneOfSeveral: (_, { text, narrowing, previous: { where = [] } }) =>
    /\bthat 1\b/i.test(text) && narrowing.length === 0 && where.some(({ values, not }) => !not && values.length > 1),
  /** In "딴 사이트가 퍼가는 건가" (is another site taking it?), the site is not one of the zones. */
  meansOutsideSite: ({ scope }, { text }) => scope === 'all' && /(?:다른|딴) 사이트(?:가|에서)/.test(text),
  /** After some blocks, "total traffic from China" is more than the firewall saw. 전체 요청 is "all requests". */
  asksForAllRequests: (_, { subject, text, parts }) =>
    fieldFor(subject, 'path') !== undefined &&
    !isInventory(subject) &&
    !subject.implied &&
    !parts.share &&
    /\b(?:total|all|overall) (?:traffic|requests)\b|\bwhat else (?:did|does|has)\b|전체 (?:요청|트래픽)/i.test(text),
  asksForWatch: ({ having }, { text }) => having !== undefined && WATCH.test(text),
  /** "Which operations does it have most of?" must not be answered with one figure. */
  losesGroups: ({ by = [], grain }, { subject, previous, parts, text }) =>
    subject.kind === 'dataset' &&
    previous.by !== undefined &&
    by.length === 0 &&
    !grain &&
    !parts.show &&
    WHICH.test(text),
  /** "What percent failed?" must not be answered with a count. */
  lacksShare: (form, edit) => hasLoose(edit, 'share') && !showsShare(form, edit),
};

export function isMisreading(form: Form, edit: Edit): boolean {
  return Object.values(MISREADINGS).some((applies) => applies(form, edit));
}
