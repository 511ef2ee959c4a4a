// Some messages are made wholly of a question's words, and yet give an order. The rules leave those alone.
import { canBe } from '../grammar/sense.ts';
import { isInventory } from '../subjects/traits.ts';
import { keyOf } from '../words/spellings.ts';
import { isAboutOneThing } from './complete.ts';
import { hasHint, type Draft } from './draft.ts';
import { asksOtherQuestion } from './other-questions.ts';
import { asksForOutcome } from './outcomes.ts';

/** Verbs that are harmless inside a question ("what is it set to?"), and give an order at the start of a clause. */
const ORDERS =
  'set|use|block|allow|challenge|log|bypass|cache|proxy|redirect|forward|point|route|rate.?limit|throttle|change|' +
  'update|edit|create|delete|deploy|pause|renew|expire|purge|serve|send|return|stop|flag|increase|decrease|store|' +
  'refresh|run|invoke|lock|force|have';
/** These give an order about a list's things too, but only edit a question about events. */
const EDITS = 'add|include|drop|remove|clear|skip|limit|get';
const CLAUSE_START = String.raw`(?:^|[.,;!\n]|\b(?:please|pls|plz|you|and|then|just|yeah|yep|ugh|oh|ah|hmm?|wow|whoa|yikes|oops|maybe|actually))\s*`;
/** "Send me" and "have we" give no order, and before Korean an English verb is a noun. */
const ENGLISH_ORDER = new RegExp(
  String.raw`${CLAUSE_START}(?<verb>${ORDERS}|(?<edit>${EDITS}))\s(?![가-힣]|(?:me|us|we|there|any)\b)`,
  'i',
);
/** Nouns of action, such as 차단 (block) and 삭제 (delete), and the particle 로 (to), which leaves its verb unsaid. */
const KOREAN_ACTION =
  '차단|허용|챌린지|활성화|적용|설정|세팅|등록|추가|삭제|변경|수정|생성|배포|빌드|릴리스|롤백|갱신|해제|연결|' +
  '리다이렉트|우회|바이패스|스킵|으?로';
/** A Korean order may end in a bare noun of action: "203.0.113.7 차단" (block), "HSTS 활성화 부탁" (enable, please). */
const KOREAN_ORDER = new RegExp(
  String.raw`(?:${KOREAN_ACTION})\s*(?:좀|요|부탁\S*|해\s?(?:줘|주)\S*|필요\S*|고고|\s)*[.!~]*$`,
);
const ENGLISH_QUESTION =
  /(?:^ *|[,.] (?:and )?)(?:is|are|r|was|were|do|does|did|has|have (?:we|there|any)|who|when|where)\b|\bwhy\b|왜/i;
/** Korean asks with an ending, and often with no question mark. */
const KOREAN_QUESTION =
  /(?:[있없했됐졌었았되하인은는한던][나니냐지가죠]|까|거야|건가|여부|[켜꺼]져\s?있\S*)요?(?![가-힣])|언제|어디|[인된진] ?(?:거|것)들?만?$/;

/** A word for this many settings at once, such as "TLS settings", switches none of them on. */
const MANY_COLUMNS = 4;

interface Message extends Draft {
  /** Whether a question word, a question mark or a verb such as "show" is there. */
  asks: boolean;
  /** Whether it has a period, a grouping or the like, which an order has no use for. */
  isArranged: boolean;
  isDoubtful: boolean;
}

/** In the patterns below, `[\uE000-\uF8FF]` is a literal, such as a host name (see words/tidy.ts). */
const DOUBTS: Record<string, (message: Message) => boolean> = {
  /** "203.0.113.7 차단 해줘" (block it, please), but not "국가별로 해줘" (do it by country). */
  doesSomething: ({ loose, subject, parts }) =>
    subject.kind !== 'report' &&
    !(subject.kind === 'dataset' && (parts.by ?? parts.grain ?? parts.show)) &&
    loose.some(({ sense }, at) => sense.kind === 'do' && loose[at - 1]?.sense.kind !== 'parts'),
  /** "방화벽 룰 정리해줘" (tidy up the rules). After a figure, 정리 means to lay it out. */
  tidiesUp: ({ loose }) =>
    loose.some(({ typed }, at) => typed.startsWith('정리') && loose[at - 1]?.sense.kind === 'field'),
  /** "Cache images on example.com". */
  opensWithOrder: ({ text, subject, parts, loose, isArranged }) => {
    const { verb, edit } = ENGLISH_ORDER.exec(text)?.groups ?? {};
    if (verb === undefined) return false;
    // In "cache hit ratio", the verb only begins a longer term.
    const key = keyOf(verb);
    if (loose.some(({ typed }) => keyOf(typed).startsWith(key) && keyOf(typed) !== key)) return false;
    if (subject.kind === 'report' && key === 'run') return false;
    // In capitals, "DELETE" is a method.
    if (verb === verb.toUpperCase() && parts.where?.some(({ values }) => values.includes(verb))) return false;
    if (subject.kind === 'resource') return key !== 'get' && key !== 'include';
    const onlyEdits = edit !== undefined && (!parts.scope || key === 'get' || key === 'include');
    return !onlyEdits && (parts.where !== undefined || !isArranged);
  },
  /** "Yeah block it", wherever the verb stands. */
  ordersThem: ({ text, parts }) =>
    parts.where !== undefined &&
    /\b(?:block|challenge|allow|cache|bypass|redirect|throttle|proxy) (?:it|them|th(?:at|is|ose)|him)\b/i.test(text) &&
    !/\b(?:did|does|do|what|which|who|why|how)\b/i.test(text),
  /** "We need an MX record". */
  wishes: (message) => isBare(message) && message.hints.has('wish') && message.subject.kind === 'resource',
  wordsAnOutcome: ({ text }) => asksForOutcome(text),
  /** "192.0.2.0/24 into office_ips" strings values together, as a rule or an entry that is to be made does. */
  stringsValues: (message) => {
    const { parts, loose, isDoubtful } = message;
    // A plural, or 목록 (list), asks for things that exist.
    const asksForMany = loose.some(({ typed }) => /[a-z]s$|목록|리스트/i.test(typed) && !/[_-]|bots$/i.test(typed));
    return isBare(message) && isDoubtful && (parts.where?.length ?? 0) > 1 && !asksForMany;
  },
  /** "SSL mode change, please". */
  asksForChange: (message) =>
    isBare(message) && /\b(?:change|update|edit|deploy|purge)\b(?! (?:log|history))/i.test(message.text),
  /** "만료 2주 전에 여기 알려줘" (tell us here two weeks before it expires). */
  asksForReminder: ({ text }) => /\bin here\b|전에 .*알려|여기(?:에|로|다)? ?(?:알려|보내|올려)/.test(text),
  /** "192.0.2.13 빼줘" (take it out) may leave it out of a list, or take it out of the pool. */
  takesOut: ({ subject, text }) =>
    isInventory(subject) && /[\uE000-\uF8FF].*(?:(?:빼|제외해) ?(?:줘|주)|빼[라자]?[.!]*$)/.test(text),
  /** "Make it 192.0.2.66", and "전체를 example.net으로" (all of it to example.net), give a thing its new value. */
  turnsInto: ({ subject, parts, text, asks }) =>
    (isInventory(subject) &&
      parts.where?.some(({ op }) => op === 'is') === true &&
      /\bmake (?:it|that)\b/i.test(text)) ||
    (!asks && /[을를] [\uE000-\uF8FF] ?으?로 /.test(text)),
  /** "Can I get a bucket?" */
  wantsOne: ({ subject, text, loose }) =>
    subject.kind === 'resource' &&
    !ENGLISH_QUESTION.test(text) &&
    loose.some((term) => term.leads.at(-1) === 'wish' && canBe(term, 'subject', 'condition')),
  /** "Under Attack mode on example.com", or the same with "now" or 당장 (at once). */
  switchesOn: (message) =>
    isBare(message) &&
    (message.parts.show ?? []).length < MANY_COLUMNS &&
    (message.parts.show ?? []).some((name) => message.subject.fields[name]?.type === 'flag') &&
    /\bon [\uE000-\uF8FF]|\b(?:now|asap|immediately)\b|당장|고고|!/i.test(message.text),
  /** "203.0.113.7 차단" (block). */
  endsInAction: (message) => {
    const { subject, parts, text } = message;
    // "media-assets CORS 설정" (CORS setting) names a setting and gives it no value.
    const onlyNames =
      parts.show !== undefined && text.endsWith('설정') && parts.where?.every(({ field }) => field === subject.key);
    const asksTheSame = /같은 ?(?:걸|조건으|기준으|식으)로/.test(text);
    return isBare(message) && parts.where !== undefined && !onlyNames && !asksTheSame && KOREAN_ORDER.test(text);
  },
  /** "example.com development mode on". Answering with today's value would let the asker believe that it was done. */
  givesValue: (message) => {
    const { subject, parts, loose, isNamed, text } = message;
    if (!isBare(message) || subject.kind === 'dataset' || !parts.where) return false;
    // "Brotli off on all zones", but not "all zones with Brotli off".
    const isOfAll = parts.scope === 'all' || /\b(?:on|off) (?:for|on|across) (?:all|every)\b/i.test(text);
    const isEverywhere = isOfAll && subject.scope === 'self' && !/with|that|[진된인는]\s/i.test(text);
    const endsInValue =
      parts.scope !== undefined &&
      loose.at(-1)?.sense.kind === 'condition' &&
      !isNamed &&
      !/\b(?:that|which|\w+ing)\b/i.test(text);
    return (
      isEverywhere ||
      endsInValue ||
      parts.where.some((condition) => isAboutOneThing({ of: subject.name, ...parts }, subject, condition))
    );
  },
  /** "TXT record, value abc" spells out one thing, as an order to make it would. */
  spellsOutThing: (message) => {
    const { subject, parts, loose } = message;
    const isSingular =
      !message.hints.has('all') &&
      loose.some((term) => term.language === 'en' && canBe(term, 'subject') && !/s$/i.test(term.typed));
    const hasText = loose.some(({ sense, leads }) => {
      const field =
        sense.kind === 'condition' && sense.condition.op === 'is' ? subject.fields[sense.condition.field] : undefined;
      return field !== undefined && !field.type && !field.values && !leads.includes('place');
    });
    return isBare(message) && isInventory(subject) && isSingular && hasText && !parts.show;
  },
};

function isBare({ asks, isArranged }: Message): boolean {
  return !asks && !isArranged;
}

/** `isDoubtful` says that the grammar of the message already suggests an order. */
export function meansSomethingElse(draft: Draft, isDoubtful = false): boolean {
  if (draft.isSpelledOut) return false;
  const { parts } = draft;
  const { by, window, grain, top, order, count, compare, share, where = [] } = parts;
  const isDated = where.some(({ op }) => op === 'within');
  const isArranged = [by, window, grain, top, order, count, compare, share, isDated].some(Boolean);
  const message = { ...draft, asks: asks(draft), isArranged, isDoubtful };
  return Object.values(DOUBTS).some((doubt) => doubt(message)) || asksOtherQuestion(draft);
}

export function asks(draft: Draft): boolean {
  return hasHint(draft, 'question', 'look') || ENGLISH_QUESTION.test(draft.text) || KOREAN_QUESTION.test(draft.text);
}
