// Reads the words that widen the last question again, such as "other zones" and "not just /cart".
import { isDeepStrictEqual } from 'node:util';
import { MAX_TOP, type Condition } from '#libs/messages';
import { asParts, canBe, isOptional, senseOf, type Sense, type SenseOf } from '../grammar/sense.ts';
import { isZoneName, zoneOf } from '../subjects/hosts.ts';
import { takesShape } from '../subjects/traits.ts';
import { pinned, removal } from './pointers.ts';
import { rule, type Rule, type Site } from './rewrite.ts';
import { asCondition, stateCondition } from './values.ts';

const EVERYWHERE = asParts({ scope: 'all' });
/** A ranking has this many rows unless it says otherwise, and "more" multiplies them. */
const USUAL_TOP = 10;
const MORE = 3;

const isFiltered = (name: string, { previous }: Site): boolean =>
  previous.where?.some(({ field }) => field === name) === true;

/** Looking in the other zones shows each of them, and one zone's settings become a list of zones. */
function acrossZones({ subject, isFollowUp }: Site): Sense[] | undefined {
  if (!subject.scope || !isFollowUp) return undefined;
  return subject.kind === 'dataset' ? [asParts({ scope: 'all', by: [subject.scope] })] : [EVERYWHERE];
}

function lifted({ field }: Condition, site: Site): Sense | false {
  return isFiltered(field, site) && removal(field);
}

/** The zone of the one host that the last question was about. */
function wholeZone({ previous: { scope } }: Site): Sense | undefined {
  const [host, ...others] = Array.isArray(scope) ? scope : [];
  const zone = host && others.length === 0 ? zoneOf(host) : undefined;
  return zone === undefined ? undefined : asParts({ scope: [zone] });
}

/** After one page, "the whole site" is that page's site. `at` is the slot of the noun. */
function wholeOf({ name, isPlural }: SenseOf<'field'>, site: Site, at: number): Sense | false {
  const { subject, isFollowUp, matched } = site;
  if (name !== subject.scope || isPlural || !isFollowUp) return false;
  const isOfPage =
    subject.implied && /site|사이트/i.test(matched[at]?.typed ?? '') && isFiltered(subject.key ?? '', site);
  return isOfPage ? removal(subject.key ?? '') : (wholeZone(site) ?? { kind: 'unanswered' });
}

/** In "not just cart" and "not just him", the word stands for a value of the last question. */
function liftedByWord(word: string, site: Site): Sense | undefined {
  const { subject, previous } = site;
  const [host = ''] = Array.isArray(previous.scope) ? previous.scope : [];
  if (host.startsWith(`${word}.`) && !isZoneName(host)) return wholeZone(site);
  const isMeant = ({ field, values }: Condition): boolean =>
    /^(?:him|her)$/.test(word)
      ? takesShape(subject.fields[field], 'email')
      : values.some((value) => String(value).toLowerCase().split(/\W/).includes(word));
  const [only, ...others] = previous.where?.filter(isMeant) ?? [];
  return only && others.length === 0 ? removal(only.field) : undefined;
}

export const WIDENING_RULES: Rule[] = [
  // "Whole site, not just cart". The second half says what is meant by the first.
  rule(['all?', 'field?', 'comma?', 'notOnly', 'unknown'], ([, field], site) => {
    const isOfScope = !field || field.name === site.subject.scope;
    return isOfScope && liftedByWord(site.matched[4]?.typed.toLowerCase() ?? '', site);
  }),
  // After one host, "the whole zone" is that host's, and not every zone.
  rule(
    ['all', 'field'],
    ([, field], site) => /^(?:whole|entire)$/i.test(site.matched[0]?.typed ?? '') && wholeOf(field, site, 1),
  ),
  rule(['field', 'all'], ([field], site) => site.matched[0]?.typed === '사이트' && wholeOf(field, site, 0)),
  // After one zone's setting, "where is it off?" looks for that state in every zone.
  ...(['where', 'everywhere', 'elsewhere', 'has'] as const).map((kind) =>
    rule([kind, 'state'], ([, { isOn }], { subject, hints, previous: { show: [shown, ...others] = [] } }) => {
      const state =
        subject.scope === 'self' &&
        (kind !== 'has' || hints.has('it')) &&
        shown &&
        others.length === 0 &&
        asCondition(stateCondition(subject, shown, isOn));
      return state ? [EVERYWHERE, state] : undefined;
    }),
  ),
  // "How many zones have it?" and "which do not have it?". Any other setting than a switch is had with its value.
  rule(['has|none'], ([{ kind }], site) => {
    const { subject, hints, before, after } = site;
    const [shown, ...others] = site.previous.show ?? [];
    const endsInIt = (hints.has('it') || hints.has('that')) && before.length > 0 && after.every(isOptional);
    if (subject.scope !== 'self' || shown === undefined || others.length > 0 || !endsInIt) return undefined;
    if (site.terms.some((term) => canBe(term, 'state', 'field', 'literal') && !canBe(term, 'subject')))
      return undefined;
    const isSwitch = subject.fields[shown]?.type === 'flag';
    const had = isSwitch
      ? asCondition(stateCondition(subject, shown, kind === 'has'))
      : kind === 'has' && pinned(site, shown);
    return had ? [EVERYWHERE, had] : { kind: 'unanswered' };
  }),
  // After the zones with HSTS off, "켜진 건?" (and those with it on?) is about HSTS.
  rule(['state'], ([{ isOn }], { subject, terms, hints, matched: [term], previous: { where = [], show } }) => {
    const [only, ...others] = where;
    const isOfLast =
      subject.scope === 'self' &&
      only &&
      others.length === 0 &&
      !show &&
      !terms.some((other) => canBe(other, 'field', 'literal'));
    const isPreposition = canBe(term, 'filler') && !(hints.has('it') && terms.at(-1) === term);
    return (
      isOfLast &&
      !isPreposition &&
      !canBe(term, 'value', 'phrase') &&
      asCondition(stateCondition(subject, only.field, isOn))
    );
  }),
  rule(['more'], (_, { previous: { by, top = USUAL_TOP }, terms, subject }) => {
    const isAlone = terms.every((term) => canBe(term, 'more') || isOptional(term));
    return subject.kind === 'dataset' && by !== undefined && isAlone && asParts({ top: Math.min(top * MORE, MAX_TOP) });
  }),
  rule(['elsewhere'], (_, site) => acrossZones(site)),
  // "Other zones", "other IPs". The answer has the first one too, to compare with.
  rule(['other', 'field'], ([, field], site) => {
    if (field.name === site.subject.scope) return acrossZones(site);
    return isFiltered(field.name, site) && [removal(field.name), field];
  }),
  // "Other records" are found wherever they are, and "other buckets" under any name.
  rule(['other', 'subject'], (_, site) => {
    const { subject, isFollowUp, previous, terms } = site;
    if (subject.kind !== 'resource' || !isFollowUp) return undefined;
    const widened = [...(subject.scope ? [EVERYWHERE] : []), removal(subject.key ?? '')];
    if (!terms.some((term) => canBe(term, 'same'))) return widened;
    // "Which other zones are set the same?" is about the one field that was shown.
    const [shown, ...others] = previous.show ?? [];
    const alike = shown !== undefined && others.length === 0 && pinned(site, shown);
    return alike && [...widened, alike];
  }),
  // "All types again".
  rule(['all', 'field'], ([, { name }], site) => isFiltered(name, site) && removal(name)),
];

/** These need their condition to be whole, so they run after the rules that make one. */
export const LIFTING_RULES: Rule[] = [
  // "Not just /cart", "한국만 말고".
  rule(['notOnly', 'condition'], ([, { condition }], site) => lifted(condition, site)),
  rule(['condition', 'notOnlyAfter'], ([{ condition }], site) => lifted(condition, site)),
  // "Drop the 404".
  rule(
    ['drop', 'condition'],
    ([, { condition }], site) =>
      site.previous.where?.some((own) => isDeepStrictEqual(own, condition)) && removal(condition.field),
  ),
  rule(
    ['unfiltered'],
    (_, { previous: { where } }) => where && { kind: 'removal', names: where.map(({ field }) => field) },
  ),
  // "건수 말고 비율로" (as a rate, and not as a count).
  rule(['count', 'notAfter'], (_, { isFollowUp }) => isFollowUp && removal('count')),
  rule(['not', 'count'], (_, { isFollowUp }) => isFollowUp && removal('count')),
  // "Cached vs not".
  rule(['condition', 'versus|or', 'not'], ([{ condition }], { subject, isFollowUp, after }) => {
    return isFollowUp && subject.kind === 'dataset' && after.every(isOptional) && asParts({ share: [condition] });
  }),
  // "호스트 말고 UA로" (by user agent, not by host).
  rule(
    ['field', 'notAfter', 'field'],
    ([, , wanted], { subject, isFollowUp }) => isFollowUp && subject.kind === 'dataset' && wanted,
  ),
  // "Counts, not percentages".
  rule(['count', 'comma?', 'not', 'share'], ([count], { isFollowUp }) => isFollowUp && count),
  rule(['share', 'notAfter', 'count'], ([, , count], { isFollowUp }) => isFollowUp && count),
  // "Not the whole zone, just api" names what it replaces.
  rule(['not', 'parts', 'comma', 'parts'], ([, old, , wanted]) => !!old.parts.scope && !!wanted.parts.scope && wanted),
  rule(['parts', 'notAfter', 'parts'], ([old, , wanted]) => !!old.parts.scope && !!wanted.parts.scope && wanted),
  // "The other end" turns the order round, unless the message says how.
  rule(['reverse'], (_, { previous: { order, by }, terms, subject }) => {
    if (terms.some((term) => canBe(term, 'rank') || senseOf(term, 'parts')?.parts.order)) return [];
    const direction = order?.direction ?? (by && subject.kind === 'dataset' ? 'desc' : undefined);
    return direction && asParts({ order: { ...order, direction: direction === 'asc' ? 'desc' : 'asc' } });
  }),
];
