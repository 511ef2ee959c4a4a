// Some questions fit a subject word for word, and yet ask what its form would not answer. The rules leave those alone.
import { canBe, senseOf, type Term } from '../grammar/sense.ts';
import { isInventory, takesShape } from '../subjects/traits.ts';
import { hasHint, hasLoose, type Draft } from './draft.ts';

/** In the patterns below, `[\uE000-\uF8FF]` is a literal, such as a host name (see words/tidy.ts). */
const OTHER_QUESTIONS: Record<string, (draft: Draft) => boolean> = {
  /** "1분만 캐시하면 문제 생길까" (would caching for a minute cause trouble?) is about what has not happened. */
  supposes: ({ subject, text }) =>
    subject.kind === 'report' && /[가-힣]면 .*(?:까|려나|[되하나기]나)|\bwhat if\b|\bif (?:we|i)\b/i.test(text),
  /** "트래픽이 적은 것 같은데" (traffic seems low) is an impression, and asks for no ranking. */
  givesImpression: ({ text, parts }) => parts.order !== undefined && !parts.by && /[적많낮높]은 ?[것거] ?같/.test(text),
  /** "Report" and "report example.com" do not say which report. A month does. */
  namesNoReport: ({ subject, parts, loose }) =>
    subject.kind === 'report' &&
    !parts.window &&
    loose.some(({ typed, sense }) => sense.kind === 'subject' && /^(?:reports?|[리레]포트|보고서)$/i.test(typed)),
  /** "499가 뭐였더라" (what was 499 again?) asks what a value means. */
  asksWhatValueMeans: ({ subject, loose, text }) =>
    subject.kind === 'dataset' &&
    loose.length === 1 &&
    loose[0]?.sense.kind === 'condition' &&
    /[이가은는] (?:정확히 )?(?:뭐(?:였|야|지|죠|임|더라|예요|에요)|뭔[가데지])|^what(?:s| is| was) (?:an? )?(?:\d{3}|[A-Z]{4,})(?: again| exactly)?\W*$/.test(
      text,
    ),
  /** "By rule" divides events, and does not ask for the rules. */
  dividesByThing: ({ subject, parts, loose, text }) =>
    subject.kind === 'resource' &&
    !parts.by &&
    loose.some(
      ({ sense, typed }) =>
        sense.kind === 'subject' && [`by ${typed}`, `per ${typed}`].some((words) => ` ${text}`.includes(` ${words}`)),
    ),
  /** "What share of requests were blocked?" is a share of all requests, and the firewall's events are only some. */
  sharesOfAllRequests: ({ subject, parts, text }) =>
    subject.kind === 'dataset' &&
    subject.scope !== undefined &&
    !subject.implied &&
    parts.share !== undefined &&
    (/\bof (?:\S+ ){0,2}(?<!blocked |challenged )(?:traffic|requests)\b|(?:트래픽|요청) ?중/i.test(text) ||
      (parts.share.some(({ field }) => field === 'action') && !/event|firewall|waf|이벤트|방화벽/i.test(text))),
  /** "The Japan site" is one of the zones, and not the traffic from Japan. */
  describesZone: ({ subject, loose, text }) =>
    subject.kind === 'dataset' &&
    loose.some((term, at) => {
      const field = senseOf(term, 'field');
      const isOneZone = field !== undefined && field.name === subject.scope && !field.isPlural;
      const last = loose[at - 1];
      return isOneZone && last?.sense.kind === 'condition' && text.includes(`${last.typed} ${term.typed}`);
    }),
  /** "That rule" is a row of an answer, and the rules never see an answer's rows. */
  pointsAtRow: ({ subject, loose }) => {
    const pointedAt = loose.filter((term) => term.leads.at(-1) === 'that' && canBe(term, 'field', 'subject'));
    // The thread does know what "that zone" and "that traffic" are.
    const rows = pointedAt.filter((term) => senseOf(term, 'field')?.name !== subject.scope && !canBe(term, 'measure'));
    return subject.scope !== 'self' && rows.length > 0;
  },
  /** "Top posts" ranks paths. "How many posts" is about a site's content, or about the method. */
  asksOfContent: (message) =>
    message.loose.some(({ sense, typed }) => sense.kind === 'field' && /^(?:posts|글|게시글|기사|문서)$/.test(typed)) &&
    !(message.parts.top ?? message.parts.order ?? message.loose.find(({ sense }) => sense.kind === 'top')),
  /** Two fields side by side are one noun that nothing declares: "status page". */
  joinsFields: ({ subject, loose }) =>
    subject.kind === 'dataset' &&
    loose.some(
      ({ sense, leads, language }, at) =>
        sense.kind === 'field' &&
        loose[at - 1]?.sense.kind === 'field' &&
        leads.length === 0 &&
        language === 'en' &&
        loose[at - 1]?.language === 'en' &&
        !senseOf(loose[at - 1], 'field')?.isPlural,
    ),
  /** "The total size of the buckets" asks for a sum, and a list adds nothing up. */
  asksForSum: ({ subject, hints, parts }) =>
    hints.has('sum') &&
    subject.kind === 'resource' &&
    (parts.show ?? []).some((name) => subject.fields[name]?.type === 'number'),
  /** "What was the SSL mode?" asks for a history that a list of today's things does not have. */
  asksOfThePast: ({ subject, hints, parts: { where = [], show = [], order } }) => {
    const isDated = [...where.map(({ field }) => field), ...show, order?.by ?? ''].some(
      (name) => subject.fields[name]?.type === 'time',
    );
    return (hints.has('past') || hints.has('new')) && isInventory(subject) && !isDated;
  },
  /** "404 page settings" asks how things are set up, which events do not tell. */
  asksOfTheSetup: ({ subject, hints }) => subject.kind === 'dataset' && hints.has('setup'),
  /** "How many do we normally get?" is not answered by the last 24 hours. */
  asksWhatIsUsual: ({ subject, hints, parts }) =>
    subject.kind === 'dataset' && hints.has('usual') && !(parts.by ?? parts.window ?? parts.grain),
  /** "새로 들어온 IP" (new addresses) needs to know which came before. */
  asksWhatIsNew: ({ subject, hints }) => subject.kind === 'dataset' && hints.has('new'),
  /** "Dashboard traffic" and "the about page" are each of one place, which the message does not identify. */
  describesPlace: (message) => {
    const { subject, loose, parts } = message;
    if (subject.kind !== 'dataset' || !subject.scope) return false;
    const isOnePage = (term: Term): boolean => /^(?:page|페이지)$/i.test(term.typed) && canBe(term, 'field');
    const isPicked =
      hasHint(message, 'which') || hasLoose(message, 'top', 'rank', 'list') || (parts.top ?? parts.order) !== undefined;
    const namesPage = loose.some(
      (term, at) => isOnePage(term) && (term.language === 'en' || canBe(loose[at + 1], 'measure')),
    );
    return (
      loose.some((term) => term.leads.includes('noun') && canBe(term, 'subject', 'measure', 'field')) ||
      (namesPage && !isPicked && !parts.where?.some(({ field }) => field === subject.key))
    );
  },
  /** An address is taken for a client's, and "origin 192.0.2.10" is none. */
  namesOrigin: ({ subject, parts: { where = [] }, text }) =>
    subject.kind === 'dataset' &&
    where.some(({ field }) => takesShape(subject.fields[field], 'ip')) &&
    /(?:\b(?:origin|backend|upstream)|오리진|원본|백엔드) ?(?:server|ip|address|서버|아이피|주소)? [\uE000-\uF8FF]/i.test(
      text,
    ),
  /** "We blocked 192.0.2.1. How many requests today?" tells what was done, and then asks about something else. */
  tellsOwnDeed: ({ subject, text }) =>
    subject.kind === 'dataset' && /^(?:i|we) (?:just )?(?!need)[a-z]+ed\b[^.,?]*[.,] ./i.test(text),
  /** "How many Page Rules are left?" is about the plan's allowance. */
  asksWhatIsLeft: ({ subject, hints, parts: { count, where = [] } }) =>
    hints.has('left') && count === true && subject.scope !== 'self' && where.every(({ field }) => field === 'family'),
  /** "Is 203.0.113.7 blocked?" and "막혀 있나" ask how things are set. Events tell only what has happened. */
  asksOfTheState: ({ subject, text, parts }) =>
    subject.kind === 'dataset' &&
    parts.where !== undefined &&
    /^(?:is|are) (?:[\uE000-\uF8FF] (?:still |currently )?[a-z]+ed|(?:(?!any|there|being|getting)[a-z]+ ){1,3}blocked)\b|(?:돼|되어|혀|려) ?있[나어는지죠음]/i.test(
      text,
    ),
};

export function asksOtherQuestion(draft: Draft): boolean {
  return Object.values(OTHER_QUESTIONS).some((isAsked) => isAsked(draft));
}
