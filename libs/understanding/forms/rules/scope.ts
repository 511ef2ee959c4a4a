// Reads where to look: everywhere, or in the zones and hosts that are named.
import { isUsualHost, type Subject } from '#libs/forms';
import { asParts, canBe, senseOf, type Sense, type SenseOf, type Term } from '../grammar/sense.ts';
import { hostField, isZoneName, zoneOf } from '../subjects/hosts.ts';
import { fieldFor } from '../subjects/traits.ts';
import { rule, type Rule, type Site } from './rewrite.ts';
import { asCondition, conditionOn } from './values.ts';

/** The names of hosts that nearly every site has. */
const USUAL_HOSTS = /^(?:www|api|app|admin|static|assets|cdn|img|media|shop|blog|docs|mail|dev|stg|staging|m)$/i;
const USUAL_ENDINGS = /^\.?(com|net|org|io|kr)$/i;
const EVERYWHERE = asParts({ scope: 'all' });

const asHost = (name: string): Sense => ({ kind: 'literal', shape: 'host', values: [name] });

function lastZone({ previous }: Site): string | undefined {
  const scope = previous.scope;
  // Zones that differ only in their ending say as much as one of them.
  const areAlike = Array.isArray(scope) && new Set(scope.map((host) => host.replace(/\.[^.]+$/, ''))).size === 1;
  return areAlike ? zoneOf(scope[0] ?? '') : undefined;
}

function hostsIn(terms: Term[]): string[] {
  return terms.flatMap(
    (term) => (senseOf(term, 'literal')?.shape === 'host' && senseOf(term, 'literal')?.values) || [],
  );
}

/** Whether neither the message nor the conversation has a full name that a short one could belong to. */
function standsAlone({ previous: { scope }, terms }: Site): boolean {
  return ![...(Array.isArray(scope) ? scope : []), ...hostsIn(terms)].some(zoneOf);
}

const isOfEvents = ({ subject }: Site): boolean => subject.kind === 'dataset' && subject.scope !== undefined;
const isShortName = (term: Term): boolean => canBe(term, 'literal') && isUsualHost(term.typed.toLowerCase());

/** "API requests on example.com" may be those to a path, so beside a zone a short name must be listed or follow "on". */
function isPlaceName({ matched: [term], before, after }: Site): boolean {
  const isListed = [before.at(-1), after[0]].some((other) => canBe(other, 'and', 'or', 'versus'));
  return isListed || term?.typed === 'www' || canBe(before.at(-1), 'state');
}

/** These run early, so that a short name is a host like any other by the time that values are listed. */
export const SHORT_HOST_RULES: Rule[] = [
  // In "www and shop on example.com", the zone only completes the names.
  rule(['unknown'], (_, site) => {
    const name = site.matched[0]?.typed.toLowerCase() ?? '';
    const [zone, ...others] = hostsIn(site.terms.filter((term) => !isShortName(term)));
    const isOfZone = zone !== undefined && isZoneName(zone) && others.length === 0;
    return isOfEvents(site) && isUsualHost(name) && isOfZone && isPlaceName(site) && asHost(`${name}.${zone}`);
  }),
  rule(['literal'], ([{ values }], { terms }) => {
    return hostsIn(terms.filter(isShortName)).some((host) => values.join() === zoneOf(host)) && [];
  }),
  // After example.com, "api" is api.example.com.
  rule(['unknown'], (_, site) => {
    const [zone, name = ''] = [lastZone(site), site.matched[0]?.typed];
    return (
      zone !== undefined &&
      USUAL_HOSTS.test(name) &&
      // Among paths, the word may be a folder, unless the same is asked for there.
      (!site.previous.by?.includes('path') || site.hints.has('back')) &&
      asHost(`${name.toLowerCase()}.${zone}`)
    );
  }),
  // After api.example.com, ".net" is api.example.net.
  rule(['literal|unknown'], ([sense], site) => {
    const [zone, name = ''] = [lastZone(site), sense.kind === 'literal' ? sense.values[0] : site.matched[0]?.typed];
    const ending = USUAL_ENDINGS.exec(name)?.[1]?.toLowerCase();
    // "Every .org zone" is not one of them.
    if (zone === undefined || ending === undefined || /^(?:all|every)$/i.test(site.before.at(-1)?.typed ?? ''))
      return undefined;
    return asHost(String(site.previous.scope?.[0]).replace(zone, zone.replace(/\..*/, `.${ending}`)));
  }),
  // With no zone under discussion, the short name is the scope, and the reader finds its zone or asks for it.
  rule(['unknown'], (_, site) => {
    const name = site.matched[0]?.typed.toLowerCase() ?? '';
    return isOfEvents(site) && isUsualHost(name) && standsAlone(site) && asHost(name);
  }),
  // ".net" is the zone that ends so, but ".net domains" and "zones ending in .net" are all that do.
  rule(['test?', 'literal', 'testAfter?'], ([test, literal, testAfter], site) => {
    const ending = literal.values.join().toLowerCase();
    if (literal.shape !== 'extension' || !USUAL_ENDINGS.test(ending) || !standsAlone(site)) return undefined;
    const { subject, terms } = site;
    const op = (test ?? testAfter)?.op;
    const field = subject.scope === 'self' ? subject.key : subject.scope;
    const isZones = (term: Term): boolean =>
      (subject.scope === 'self' ? canBe(term, 'subject') : senseOf(term, 'field')?.name === field) &&
      !/^(?:site|zone|domain)$/i.test(term.typed);
    if (op === undefined && !terms.some(isZones)) return asHost(ending);
    return (
      (op ?? 'endsWith') === 'endsWith' &&
      field !== undefined &&
      asCondition({ field, op: 'endsWith', values: [ending] })
    );
  }),
];

export const EVERYWHERE_RULES: Rule[] = [
  // "Any zones with 522s?" asks which.
  rule(['all', 'field'], ([, field], { subject, matched: [term] }) => {
    return subject.kind === 'dataset' && field.name === subject.scope && term?.typed.toLowerCase() === 'any' && field;
  }),
  // "All zones", but not "모든 존별로" (by every zone), which is a grouping.
  rule(
    ['all', 'field'],
    ([, { name }], { subject, after }) => name === subject.scope && !canBe(after[0], 'byAfter') && EVERYWHERE,
  ),
  // "존 전체" (all the zones).
  rule(
    ['field', 'all'],
    ([{ name }], { subject, matched }) => name === subject.scope && matched[1]?.language === 'ko' && EVERYWHERE,
  ),
  // "All zones", where the zones are what is listed.
  rule(['all', 'subject'], ([, named], { subject }) => subject.scope === 'self' && [EVERYWHERE, named]),
  // In "anywhere on example.org", the zone says where.
  rule(
    ['everywhere', 'literal'],
    ([, literal], { matched }) => literal.shape === 'host' && /^anywhere/i.test(matched[0]?.typed ?? '') && literal,
  ),
  // "Account-wide" adds nothing to a subject that belongs to no zone.
  rule(['everywhere'], (_, { subject }) => (subject.scope ? EVERYWHERE : asParts({}))),
];

export const SCOPE_RULES: Rule[] = [
  // "Visits from example.org to example.com", "example.org에서 example.com으로".
  rule(['literal', 'field?'], ([literal, field], { subject, matched: [term], before, after }) => {
    const origin = Object.keys(subject.fields).find((name) => subject.fields[name]?.isOrigin);
    const zones = hostsIn([...before, ...after]).map(zoneOf);
    const isFrom = term?.leads.includes('from') || (after[0]?.leads[0] === 'at' && after[1]?.leads[0] === 'to');
    if (literal.shape !== 'host' || !origin || !isFrom || (field && field.name !== origin)) return undefined;
    if (zones.length === 0 || literal.values.some((host) => zones.includes(zoneOf(host)))) return undefined;
    const values = literal.values.flatMap((host) => (isZoneName(host) ? [host, `*.${host}`] : host));
    return asCondition({ field: origin, op: 'is', values });
  }),
  // "The api host" says no more than "api".
  rule(['literal', 'field'], ([literal, { name, isPlural }], { matched }) => {
    return (
      literal.shape === 'host' &&
      isUsualHost(literal.values[0] ?? '') &&
      name === 'host' &&
      !isPlural &&
      !matched[1]?.leads.length &&
      literal
    );
  }),
  // "The example.com zone" says no more than "example.com".
  rule(['literal', 'field'], ([literal, { name, isPlural }], { subject, matched }) => {
    return literal.shape === 'host' && name === subject.scope && !isPlural && !matched[1]?.leads.length && literal;
  }),
  // So does "our site example.com".
  rule(['field', 'literal'], ([{ name, isPlural }, literal], { subject, matched }) => {
    return literal.shape === 'host' && name === subject.scope && !isPlural && !matched[1]?.leads.length && literal;
  }),
  // "Except example.com" is a condition, which the rules for negation then turn round.
  rule(['not', 'literal'], ([not, literal], { subject }) => {
    const excluded = hostCondition(subject, literal);
    return excluded && [not, excluded];
  }),
  rule(['literal', 'notAfter'], ([literal, not], { subject, after }) => {
    // "A 말고 B" (not A but B) corrects the scope.
    if (literal.shape === 'host' && senseOf(after[0], 'literal')?.shape === 'host') return [];
    const excluded = hostCondition(subject, literal);
    return excluded && [excluded, not];
  }),
  // "Everything under *.internal.example.com" is the names below it, and not the one wildcard.
  rule(['test', 'literal'], ([{ op }, literal], { subject }) => {
    const [host = '', ...others] = literal.values;
    const isBelow = op === 'startsWith' && isWildcard(host) && others.length === 0 && subject.kind === 'resource';
    const narrowing = isBelow && asCondition(conditionOn(subject, subject.key ?? '', literal, 'endsWith'));
    return narrowing && [asParts({ scope: [zoneOf(host) ?? host] }), narrowing];
  }),
  // Any host that is left is the scope.
  rule(['literal'], ([literal], { subject }) => {
    if (literal.shape !== 'host' || !subject.scope) return undefined;
    const scope = asParts({ scope: literal.values.map((host) => host.replace(/^\*\./, '')) });
    if (!literal.values.some(isWildcard)) return scope;
    const narrowing = literal.values.every(isWildcard) && wildcardCondition(subject, literal);
    return narrowing && [scope, narrowing];
  }),
];

const isWildcard = (host: string): boolean => host.startsWith('*.');

function hostCondition(subject: Subject, literal: SenseOf<'literal'>): Sense | undefined {
  if (literal.shape !== 'host') return undefined;
  return asCondition(conditionOn(subject, hostField(subject, literal.values) ?? 'host', literal, undefined, true));
}

/** A record or a certificate can be named "*.example.com". For events, the name stands for every host below. */
function wildcardCondition(subject: Subject, literal: SenseOf<'literal'>): Sense | undefined {
  const name = fieldFor(subject, 'host') ?? (subject.kind === 'dataset' ? 'host' : subject.key);
  return asCondition(conditionOn(subject, name ?? '', { ...literal, isQuoted: subject.kind === 'resource' }));
}
