// The rules that give a clause its mood. In each table, the first rule that fits decides.
import { isAny } from '../phrasing/term.ts';
import { ASKING, OBSERVED, SETTINGS, VERBS } from '../vocabulary/index.ts';
import { after, all, before, either, first, firstFit, has, is, korean, lacks, last, ledBy } from './conditions.ts';
import { past, some, unled, unless, wordAt, type Place, type Rules } from './conditions.ts';
import { DOUBTS } from './doubts.ts';

/**
 * What one clause does. An `order` asks for a change. A `doubt` may be asking for one, in words that the rules do not
 * know. A `subject` names something to see, without a question. A `remark` says nothing about the intent.
 */
export type Mood = 'order' | 'doubt' | 'question' | 'subject' | 'remark';

const QUESTION = 'which what count past';

const asking = either(has(ASKING), first('is'));
const requested = has('request want');
/** The word after a verb, and after the verb's other meanings. */
const next = wordAt(
  ({ words, at }) => [at + 1, at + 2, at + 3].find((to) => !isAny(words[to], `${VERBS} blocked`)) ?? -1,
);
/** An unknown word that nothing before it marks as a name or a qualifier. */
const loose = is('unknown', unled, unless(before('the that filter from by')));

/** About a verb of change. Korean puts an order last. */
export const IN_KOREAN: Rules<{ mood: Mood }> = {
  'a request': { mood: 'order', example: '버킷 만들어 줘', when: [next('request')] },
  'an event': { mood: 'remark', example: '방 생성 실패 왜', when: [next('symptom count who why when error log')] },
  'a thing measured': {
    mood: 'remark',
    example: '방 생성 트레이스 비중',
    when: [
      next(unled, unless(is(`and unknown calendar top ${SETTINGS} zone host name`))),
      either(last(`${OBSERVED} limit hours measure`), all(asking, has('count amount'))),
      unless(requested),
    ],
  },
  'the last word': {
    mood: 'order',
    example: '버킷 생성',
    when: [unless(next()), unless(asking), lacks('query recent hours top by count measure')],
  },
};

/** English puts an order first. */
export const IN_ENGLISH: Rules<{ mood: Mood }> = {
  'after "please"': { mood: 'order', example: 'please purge example.com', when: [before('request')] },
  'a noun or a supposition': {
    mood: 'remark',
    example: 'the update is slow',
    when: [before('the article supposing recent')],
  },
  'a failure': { mood: 'remark', example: 'update failed', when: [next('symptom', unless(after()))] },
  'the first word': {
    mood: 'order',
    example: 'delete failed rows',
    when: [unless(before()), either(lacks('query'), requested)],
  },
  'a verb in a question': {
    mood: 'remark',
    example: 'why did the WAF block it',
    when: [before(unless(is('and'))), either(first(QUESTION), first(after(QUESTION))), unless(requested)],
  },
};

/** About a clause with no order, doubt or question: does it name something to see? */
export const SUBJECTS: Rules<{ mood: Mood }> = {
  'a Korean "to"': { mood: 'remark', example: '트래픽은 오리진으로', when: [last('to flow', korean)] },
  'a value': { mood: 'remark', example: 'top zones strict', when: [has('value'), lacks('count list')] },
  'a symptom or a ranking': { mood: 'subject', example: 'checkout is slow', when: [has(OBSERVED)] },
  'an app measure': {
    mood: 'subject',
    example: 'latency of avatar thumbnails',
    when: [has('system'), has('measure'), lacks('want article')],
  },
  'a new thing': {
    mood: 'remark',
    example: 'example.com 새 레코드',
    when: [some('article', unless(ledBy('with')))],
  },
  'a loose word': {
    mood: 'remark',
    example: 'records flattened',
    when: [some(loose), unless(last('listable measure calendar')), unless(has('measure'), has('hours'))],
  },
  'a measure': { mood: 'subject', example: 'example.com quota', when: [has('measure'), lacks('want is')] },
  'a list': {
    mood: 'subject',
    example: 'old certificates, example.org',
    when: [
      has('listable'),
      lacks('measure is'),
      either(has('filter under changed'), lacks(SETTINGS), last('listable', korean)),
    ],
  },
};

/** About a remark that the rules cannot read: is it only the background of a question? */
export const BACKGROUND: Rules = {
  'a bare subject': {
    example: 'why is it slow? example.com/a',
    when: [lacks('not value article arrow to'), unless(some(loose))],
  },
  'a statement': {
    example: 'why is it slow? the usual suspects',
    when: [first(either(unless(unled), is('the ours supposing'))), lacks('value arrow to')],
  },
  'a report': {
    example: 'why is it slow? Sam moved it',
    when: [either(has('is changed calendar reported purpose'), some(past))],
  },
};

export function moodOf(clause: Place): Mood {
  const verbs = clause.words.map((word, at) =>
    isAny(word, VERBS)
      ? (firstFit(word.korean ? IN_KOREAN : IN_ENGLISH, { ...clause, at })?.mood ?? 'doubt')
      : undefined,
  );
  if (verbs.includes('order')) return 'order';
  if (verbs.includes('doubt') || firstFit(DOUBTS, clause)) return 'doubt';
  if (asking(clause) || all(has('query'), has('changed'))(clause)) return 'question';
  const words = clause.words.filter((word) => !isAny(word, 'request want'));
  return firstFit(SUBJECTS, { ...clause, words })?.mood ?? 'remark';
}
