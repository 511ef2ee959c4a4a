// Reads a request for a new watch. Every word must be explained, or no watch is made.
import { EVENT, isLog, readCondition, readLookout } from './conditions.ts';
import { liftLast, liftWhile } from './ends.ts';
import * as frames from './frames.ts';
import { liftPlace } from './place.ts';
import { isPointer, type Questions } from './question.ts';
import { asReport } from './reports.ts';
import { wishFor, type Unkept, type Wish } from './request.ts';
import { lift, LITERAL, pattern, tidy, type Sentence } from './sentence.ts';
import { liftTiming, recurs } from './timing.ts';
import { asUnread, OTHERS } from './unread.ts';

const JUDGEMENT = pattern`\b(?:opinion|thoughts|recommend\w*|analy[sz]\w+|explain|important|worth|interesting|risky|suspicious|trending|exec|worse|concerning|notable)\b|의견|중요한|위험해|수상한|분석|판단|추려|인사이트`;
const ADDRESSEE = pattern`(?<!\w)@\w|\b(?:on-?call|e-?mail (?:me|it|us)|(?:by|via) (?:e-?mail|sms)|text me|call me|pagerduty|(?:tell|ping|page|notify|alert|warn|let) ${OTHERS})\b|온콜|당직|(?:메일|문자)(?:로| ?줘| ?주세요)|전화|[가-힣]{2} ?채널(?:에|로)`;
const APART = pattern`^(?:on |for )?(?<scope>${LITERAL}(?: tunnel| worker| bucket)?|전체 존)(?: ?기준|이요|요)?$`;
const KEEP_THIS = pattern`^(?:keep (?:this|that)(?: answer)?(?: as a watch)?|(?:make|turn) (?:this|that|it)(?: into)? a watch|이 ?답변 ?(?:계속|정기적으로) ?(?:받기|받을래|보내줘))$`;

export function readWish(sentence: Sentence, questions: Questions): Wish | Unkept | undefined {
  const whole = tidy(sentence).text;
  if (KEEP_THIS.test(whole)) return { kind: 'create', read: 'last', rule: { kind: 'report' }, timing: {} };
  if (frames.REMINDER.test(whole) && !/\b(?:what|how|which)\b/i.test(whole)) return { kind: 'unkept', why: 'reminder' };
  // "Why did it not alert me when the pool went down?" only quotes a frame.
  if (/^(?:why|how come|did|didn't)\b/i.test(whole)) return undefined;
  const place = liftPlace(sentence);
  const wish =
    asConditional({ ...sentence }, questions) ??
    asLookout({ ...sentence }, questions) ??
    asNews({ ...sentence }, questions) ??
    asReport(sentence, questions, place !== undefined && place.kind !== 'here') ??
    asUnread({ ...sentence, text: whole }, questions);
  if (wish?.kind !== 'unkept') return wish && { ...wish, place };
  return { ...wish, why: ADDRESSEE.test(whole) ? 'addressee' : JUDGEMENT.test(whole) ? 'judgement' : wish.why };
}

/** Splits a message into its condition and the rest. */
function splitAtCondition({
  text,
  literals,
}: Sentence): { outside: Sentence; clause: Sentence; word: string } | undefined {
  const english = frames.IF.exec(text);
  const korean = /^(.*[가-힣]면)(?<!주시?면)만?(?![가-힣])(.*)$/.exec(text);
  // "522s, more than 20 a minute, shout" has no "if".
  const [, terse, frame = ''] = /^(.+?)(?:,| ->| =) ((?:shout|ping|alert|flag it|dm|tell)(?: me)?)$/i.exec(text) ?? [];
  if (!english && terse)
    return { outside: { text: frame, literals }, clause: { text: terse, literals }, word: 'terse' };
  if (!english)
    return korean
      ? { outside: { text: korean[2] ?? '', literals }, clause: { text: korean[1] ?? '', literals }, word: '' }
      : undefined;
  const [before, after] = [text.slice(0, english.index), text.slice(english.index + english[0].length).trim()];
  // "If it goes over 2%, ping me" has its frame last.
  const frameAt =
    frames.ALERT_ME.test(before) || frames.TELL_ME.test(before)
      ? undefined
      : (frames.ALERT_ME.exec(after) ?? frames.TELL_ME.exec(after))?.index;
  const outside = { text: `${before} ${after.slice(frameAt ?? after.length)}`.trim(), literals };
  return {
    outside,
    clause: { text: after.slice(0, frameAt), literals },
    word: english.groups?.word?.toLowerCase() ?? '',
  };
}

function asConditional(sentence: Sentence, questions: Questions): Wish | Unkept | undefined {
  lift(sentence, frames.IMMEDIATELY);
  const timing = liftTiming(sentence);
  const { outside, clause, word } = splitAtCondition(tidy(sentence)) ?? {};
  if (!outside || !clause) return undefined;
  const isAlert = lift(outside, frames.ALERT_ME) !== undefined;
  if (!isAlert && !lift(outside, frames.TELL_ME)) return undefined;
  // "If it is attacked, turn the mode on and tell me" has an order in it.
  if (/, (?:then )?(?:turn|block|enable|disable|purge|set|switch|add|delete|remove|roll|put)\b/i.test(clause.text))
    return undefined;
  // Where to look may be said apart from the rest.
  const scope = lift(tidy(outside), APART)?.scope;
  if (scope) clause.text = `${scope} ${clause.text}`;
  const context = word === '' ? clause : tidy(outside);
  const isWatched = lift(context, frames.KEEP_AN_EYE) !== undefined;
  const isChecked = recurs(timing) && lift(context, frames.CHECK) !== undefined;
  const isFuture = isAlert || isWatched || recurs(timing) || !['if', 'when', ''].includes(word ?? '');
  const isStateAhead =
    word === 'when' &&
    /\b(?:is|are) (?:back|over|above|under|below|on|off|down|active|ready|finished)\b/i.test(clause.text);
  if (!isFuture && !isStateAhead && !EVENT.test(clause.text)) return undefined;

  // "For 5 min" in the clause is how long a limit must be passed. Elsewhere it is how long to watch.
  const until =
    timing.until ??
    liftWhile(outside) ??
    (/\bfor the (?:next|rest)|night\b|오늘 ?밤|밤새/i.test(clause.text) ? liftLast(clause) : undefined);
  const unkept =
    isFuture || (word !== 'if' && word !== 'when') || isPlainlyAhead(clause)
      ? ({ kind: 'unkept', why: 'condition' } as const)
      : undefined;
  if (tidy(outside).text !== '') {
    if (!isWatched && !isChecked)
      return questions.isOrder(outside) || !(isAlert || recurs(timing) || word === '') || /으?로$/.test(outside.text)
        ? undefined
        : unkept;
    if (!isPointer(outside)) clause.text = `${clause.text.replace(/\b(?:it|they)\b/i, '')} ${outside.text}`.trim();
  }
  if (
    /^(?:it|this|that) changes?$|^(?:[이그]거 |[이그]게 )?(?:바뀌|달라지)면$/i.test(tidy(clause).text) &&
    !questions.previous()?.form
  )
    return { kind: 'create', read: 'last', rule: { kind: 'change' }, timing };
  const condition = readCondition(clause, questions);
  // "Over 1M every day" may be a day's total, or a minute's that is checked once a day.
  if (condition?.rule.kind === 'threshold' && timing.cycle === 'day' && !timing.times && !condition.rule.perMs)
    return unkept;
  return condition ? wishFor(condition, { ...timing, ...(until && { until }) }) : unkept;
}

/** "Tell me when the sale starts" may be a question. These verbs are in none. */
const isPlainlyAhead = ({ text }: Sentence): boolean =>
  /\b(?:goes|exceeds|drops|crosses|rises|falls|spikes|reaches|passes|changes|becomes|comes? back|is back|ever|shows up|(?:any|some)thing (?:\w+ )?happens|fails|struggles|tops|(?:backs|fills) up|runs out|doubles|halves|is (?:ready|finished)|a new .+ is \w+ed|(?:starts|stops) \w+ing|hits \d\w*)\b/i.test(
    text,
  );

/** "Post new deployments here" is about a log, whose new entries come by themselves. */
function asNews(sentence: Sentence, questions: Questions): Wish | undefined {
  const question =
    lift(tidy(sentence), /^(?:post (?:any |all )?new|subscribe (?:me|us) to)\b/i) && questions.form(sentence);
  return question && isLog(question) && !question.form.window
    ? wishFor({ form: question.form, rule: { kind: 'change', only: 'added' } }, {})
    : undefined;
}

/** "Watch example.com". */
function asLookout(sentence: Sentence, questions: Questions): Wish | Unkept | undefined {
  const timing = liftTiming(sentence);
  const until = timing.until ?? liftWhile(sentence);
  if (!lift(tidy(sentence), frames.KEEP_AN_EYE) || /^(?:out|list|status)\b|\?|왜|는데/i.test(sentence.text))
    return undefined;
  const isForChanges =
    lift(sentence, /\bfor (?:any )?changes\b|(?:변경|바뀌는지|바뀌는 ?거)(?: ?사항)?$/i) !== undefined;
  lift(
    sentence,
    /\bfor (?:anything (?:unusual|odd|weird)|anomalies|problems|issues|trouble)\b|이상 ?(?:징후|있는지|없는지)/i,
  );
  const asked = isForChanges ? undefined : readLookout({ ...sentence }, questions);
  const condition =
    asked ??
    (isForChanges || questions.form(sentence)?.subject.kind === 'resource'
      ? readCondition({ ...sentence, text: `${sentence.text} is changed` }, questions)
      : undefined);
  if (condition) return wishFor(condition, { ...timing, ...(until && { until }) });
  return questions.isOrder(sentence) ? undefined : { kind: 'unkept', why: 'condition' };
}
