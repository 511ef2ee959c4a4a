// Fills in what people leave unsaid because it is obvious. A form that is spelled out part by part is left as it is.
import type { Dataset, Subject } from '#libs/forms';
import type { Condition, Form } from '#libs/messages';
import { senseOf } from '../grammar/sense.ts';
import { hostField, isZoneName } from '../subjects/hosts.ts';
import { isFreeText, isLog, takesShape, usualFigure } from '../subjects/traits.ts';
import { hasHint, hasLoose, isSame, namesScopeField, type Draft } from './draft.ts';

/** "Is it…?", and "켜져 있나" (is it on?) or "됐나" (is it done?) at the end. */
const YES_OR_NO =
  /^(?:is|has|does|did) (?!there)|(?:(?:[켜꺼]져 ?있|되고 있|됐|되)(?:나|어|니|죠|는지|는 ?거 맞)|상태(?:야|인가|예요)|맞[음아나])\S*\s*$/i;

export function complete(form: Form, draft: Draft): Form {
  const { subject } = draft;
  if (draft.isSpelledOut) return form;
  return subject.kind === 'dataset' ? completeMeasure(form, { ...draft, subject }) : completeList(form, draft);
}

function completeMeasure(given: Form, draft: Draft<Dataset>): Form {
  const { subject } = draft;
  const where = given.where?.filter((condition) => !settlesShare(condition, given));
  const form = withRate(withWhere(given, where), subject);
  // In "the download page /app", the page is no grouping: it would be the only group.
  const by = form.by?.filter((name) => !isPinned(name, form, subject));
  if (by?.length) form.by = by;
  else if (!(form.order ?? form.top ?? form.having ?? form.count)) delete form.by;
  const isOfNow = draft.hints.has('now') && subject.scope !== undefined;
  const grouping = form.by ? undefined : impliedGrouping(form, draft);
  if (grouping !== undefined) form.by = [grouping];
  const window = form.window ?? runningPeriod(form.compare) ?? (isOfNow ? 'now' : undefined);
  if (window !== undefined) form.window = window;
  // Every zone is a group, even one with no events, and such a zone is not one that "had" them.
  if (form.count && !form.having && form.by?.[0] === subject.scope)
    form.having = [{ field: form.show?.[0] ?? usualFigure(subject), op: 'over', values: [0] }];
  return form;
}

function isPinned(name: string, { where = [] }: Form, subject: Dataset): boolean {
  const isOneValue = ({ op, values, not }: Condition): boolean => op === 'is' && values.length === 1 && !not;
  return takesShape(subject.fields[name], 'path') && where.some((each) => each.field === name && isOneValue(each));
}

/** The share of requests that were blocked is the block rate, and is said better so. */
function withRate(form: Form, subject: Dataset): Form {
  const { share = [], show = [usualFigure(subject)], ...rest } = form;
  const [rate] = Object.entries(subject.measures).find(([, { rateOf }]) => isSame([rateOf], share)) ?? [];
  const isPlain = show.join() === usualFigure(subject) && !form.order && !form.having;
  return rate && isPlain && subject.fields[share[0]?.field ?? '']?.valuesNeedName ? { ...rest, show: [rate] } : form;
}

/** A filter that repeats the share, or excludes its opposite, would make it 100%. */
function settlesShare(condition: Condition, { share = [] }: Form): boolean {
  return share.some((other) => isSame(condition, other) || (condition.not === true && condition.field === other.field));
}

function impliedGrouping(form: Form, draft: Draft<Dataset>): string | undefined {
  const { subject, hints } = draft;
  const { scope, grain, having, order, top } = form;
  const places = Array.isArray(scope) ? scope : [];
  // "Which gets more, example.com or example.org?" ranks the two.
  const ranksPlaces = places.length > 1 && !hasLoose(draft, 'top') && top === undefined;
  if (!grain && !ranksPlaces && (hasLoose(draft, 'top') || order || top !== undefined))
    return ranksZones(form, draft) ? subject.scope : (rankedField(form, draft) ?? '');
  // "Anywhere with over 1,000 errors" asks for zones.
  if (!grain && having && scope === 'all') return subject.scope ?? '';
  // Two places get a figure each, unless their total is asked for.
  if (places.length > 1 && !hints.has('sum')) return hostField(subject, places) ?? 'host';
  if (grain) return undefined;
  return asksWhatClientDoes(form, draft) || asksWhatIsAffected(form, draft) ? subject.key : membersAskedFor(draft);
}

/** "전체 존 중에 5xx 많은 순" (among all zones, by their 5xx) ranks the zones, whatever it counts. */
function ranksZones({ scope }: Form, { text }: Draft): boolean {
  return (
    scope === 'all' && /(?:존|도메인|사이트) ?중|\b(?:among|of) all (?:our |the )?(?:zones|domains|sites)/i.test(text)
  );
}

/**
 * "Top 404s" ranks paths, "top bots" ranks the bots' names, and "top traffic across the account" zones. A bare "10 blocks"
 * asks for no ranking, and "most blocks, all zones" may rank the zones or the clients.
 */
function rankedField({ scope, where, order }: Form, draft: Draft<Dataset>): string | undefined {
  const { subject } = draft;
  if (!where) return scope === 'all' ? subject.scope : subject.key;
  // "5xx 많이 났어" (were there many?) has no noun for what it would rank.
  if (/(?<!제일 |가장 |젤 )많이 [가-힣]+(?<![거것곳데순요])\W*$/.test(draft.text)) return undefined;
  if (!hasLoose(draft, 'top') && (!order || scope === 'all')) return undefined;
  return where.flatMap(({ field, not }) => (not ? [] : (subject.fields[field]?.ranks ?? [])))[0] ?? subject.key;
}

/** "What is 203.0.113.7 doing?" asks what it requests. 뭐 and 뭘 are "what". */
function asksWhatClientDoes({ where = [], show = [] }: Form, draft: Draft): boolean {
  const { subject, text, isNamed } = draft;
  const isOfClient = where.some(({ field }) => field !== subject.key && takesShape(subject.fields[field], 'ip'));
  const asksFigure = isNamed || hasLoose(draft, 'count') || show.some((name) => name !== usualFigure(subject));
  return isOfClient && !asksFigure && /\bwhat|everything|뭐|뭘/i.test(text);
}

/** "What is bypassing the cache?" asks for the paths. */
function asksWhatIsAffected({ where, show, share }: Form, { subject, text, isNamed }: Draft): boolean {
  const isOfAnything = /^what(?:s| is| are people) (?:still )?(?:[a-z]+ing|[45]\d\d)\b/i.test(text);
  return subject.implied === true && isOfAnything && where !== undefined && !show && !share && !isNamed;
}

/** "Which AI crawlers?" asks for their names. */
function membersAskedFor({ subject, loose, text }: Draft): string | undefined {
  const asked = /\b(?:which|what)\b|어떤|어느|무슨/i.test(text)
    ? loose.find(({ leads }) => leads.at(-1) === 'which')
    : undefined;
  return subject.fields[senseOf(asked, 'condition')?.condition.field ?? '']?.ranks;
}

/** "Against last week" sets this week beside it. */
function runningPeriod(compare = ''): string | undefined {
  if (compare === 'yesterday') return 'today';
  return /^last (?:week|month|quarter|year)$/.test(compare) ? compare.replace('last', 'this') : undefined;
}

/** "Is DNSSEC on for example.com?" asks for a value. As a condition, it would answer "no zones" in place of "off". */
function completeList(given: Form, draft: Draft): Form {
  const form: Form = asksWhichZones(given, draft) ? { ...given, scope: 'all' } : given;
  const { where = [], show = [] } = form;
  const asked = form.by || form.count ? [] : where.filter((condition) => asksForValue(condition, form, draft));
  if (asked.length === 0) return form;
  const { where: _, ...rest } = form;
  return withWhere(
    { ...rest, show: [...new Set([...show, ...asked.map(({ field }) => field)])] },
    where.filter((condition) => !asked.includes(condition)),
  );
}

/** "Domains that have an MX record" looks in every zone, even where there is a default one. */
function asksWhichZones({ scope, by, where }: Form, draft: Draft): boolean {
  const isOfThings = ![undefined, 'self'].includes(draft.subject.scope);
  return isOfThings && !scope && !by && namesScopeField(draft) && (where !== undefined || draft.isNamed);
}

function asksForValue(condition: Condition, form: Form, draft: Draft): boolean {
  const { subject, text } = draft;
  const isFlag = subject.fields[condition.field]?.type === 'flag';
  // "Is it on or off?".
  if ((isFlag && condition.values.length > 1) || isAboutOneThing(form, subject, condition)) return true;
  // "Is Brotli on everywhere?".
  if (isFlag && /^is (?!there|any).*\beverywhere\b/i.test(text)) return true;
  if (!draft.isNamed || hasHint(draft, 'which', 'look')) return false;
  // "Is the certificate of example.com active?" is answered by its status, whatever that is.
  const isState = isFlag || condition.field === 'status';
  return (
    (isState && Array.isArray(form.scope) && YES_OR_NO.test(text)) ||
    isAskedOfAll(condition, draft) ||
    asksIfWell(condition, draft)
  );
}

/** "Are all tunnels up?" is answered by those that are not, so the last condition must not hide them. */
function isAskedOfAll(condition: Condition, { hints, loose, text }: Draft): boolean {
  const isQuestion = hints.has('question') || /^(?:is|are|do|does) /i.test(text);
  const lastTerm = loose.findLast(({ sense }) => sense.kind !== 'parts');
  const predicate = senseOf(lastTerm, 'condition');
  return hints.has('all') && isQuestion && predicate?.condition === condition && !predicate.namesSubject;
}

/** "Pools healthy?" is answered by those that are not. "Healthy pools?" asks for some of them. */
function asksIfWell(condition: Condition, { loose, text }: Draft): boolean {
  const at = loose.findIndex(({ sense }) => sense.kind === 'condition' && sense.condition === condition);
  const isPredicate = loose.slice(0, Math.max(at, 0)).some((term) => senseOf(term, 'subject'));
  const isQuestion = /^(?:is|are) |\?$/i.test(text) && !/\b(?:that|only)\b|정상인|만/i.test(text);
  return isPredicate && isQuestion && !condition.not && condition.values[0] === 'healthy';
}

/** Whether a condition is on something that the form has already picked out by name. */
export function isAboutOneThing({ scope, where = [] }: Form, subject: Subject, { field, values }: Condition): boolean {
  const declared = subject.fields[field];
  if (field === subject.key || isLog(subject)) return false;
  if (subject.scope === 'self') return Array.isArray(scope);
  // "Is www.example.com proxied?".
  if (subject.scope) return Array.isArray(scope) && !scope.some(isZoneName) && declared?.type === 'flag';
  // "Is 203.0.113.7 in the list?" is answered by whether the list is found.
  const isSought = values.length > 0 && isFreeText(declared) && !declared?.values;
  return !isSought && where.some((other) => other.field === subject.key && other.op === 'is' && !other.not);
}

/** Returns a copy of the form with these conditions. A form has no empty list of them. */
function withWhere(form: Form, where: Condition[] = []): Form {
  const { where: _, ...rest } = form;
  return where.length > 0 ? { ...form, where } : rest;
}
