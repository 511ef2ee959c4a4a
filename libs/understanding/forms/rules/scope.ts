// Reads where to look: everywhere, or in the zones and hosts that are named.
import type { Subject } from '#libs/forms';
import { senseOf, type Sense } from '../grammar/sense.ts';
import { parts } from './groupings.ts';
import { rule, type Rule } from './rewrite.ts';
import { conditionOn, fieldFor } from './values.ts';

/** The names of hosts that nearly every site has. Alone, one of them means that host of the zone under discussion. */
const USUAL_HOSTS = /^(?:www|api|app|admin|static|assets|cdn|img|media|shop|blog|docs|mail|dev|stg|staging|m)$/i;
/** A name that can be registered: one label before the ending, which may itself have two, as "co.kr" does. */
const REGISTRABLE = /[^.]+\.(?:(?:co|or|ne|go|ac|com|org|net)\.[a-z]{2}|[^.]+)$/;

export function isZoneName(host: string): boolean {
  return REGISTRABLE.exec(host)?.[0] === host;
}

function lastZone(scope: string[] | 'all' | undefined): string | undefined {
  return Array.isArray(scope) && scope.length === 1 ? REGISTRABLE.exec(scope[0] ?? '')?.[0] : undefined;
}

const hosts = (values: string[]): Sense => ({ kind: 'literal', shape: 'host', values });

/** These run first, so that a short name is a host like any other by the time that values are listed. */
export const SHORT_HOST_RULES: Rule[] = [
  rule(['unknown'], (_, { matched: [term], previous }) => {
    const zone = lastZone(previous?.scope);
    return zone !== undefined && USUAL_HOSTS.test(term?.typed ?? '') && hosts([`${term?.typed.toLowerCase()}.${zone}`]);
  }),
  rule(['literal|unknown'], ([sense], { matched: [term], previous }) => {
    const ending = /^\.?(com|net|org|io|kr)$/i.exec(
      sense.kind === 'literal' ? (sense.values[0] ?? '') : (term?.typed ?? ''),
    )?.[1];
    const zone = lastZone(previous?.scope);
    return ending !== undefined && zone !== undefined && hosts([zone.replace(/\..*/, `.${ending.toLowerCase()}`)]);
  }),
];

export const EVERYWHERE_RULES: Rule[] = [
  // "Any zones with 522s?" asks which.
  rule(['all', 'field'], ([, field], { subject, matched: [term] }) => {
    return subject.kind === 'dataset' && field.name === subject.scope && /^any$/i.test(term?.typed ?? '') && field;
  }),
  rule(
    ['all', 'field'],
    ([, { name }], { subject, after }) =>
      name === subject.scope && !senseOf(after[0], 'byAfter') && parts({ scope: 'all' }),
  ),
  rule(
    ['field', 'all'],
    ([{ name }], { subject, matched }) =>
      name === subject.scope && /[가-힣]/.test(matched[1]?.typed ?? '') && parts({ scope: 'all' }),
  ),
  rule(['all', 'subject'], ([, named], { subject }) => subject.scope === 'self' && [parts({ scope: 'all' }), named]),
  rule(['everywhere'], (_, { subject }) => parts(subject.scope ? { scope: 'all' } : {})),
];

/** The field that a host name is a value of, when it is excluded or compared and so cannot be the scope. */
export function hostField(subject: Subject, values: string[]): string | undefined {
  const zoneField = subject.scope === 'self' ? subject.key : subject.scope;
  return (values.every(isZoneName) ? zoneField : undefined) ?? fieldFor(subject, 'host');
}

export const SCOPE_RULES: Rule[] = [
  // "The example.com zone" says no more than "example.com".
  rule(['literal', 'field'], ([literal, { name, isPlural }], { subject, matched }) => {
    return literal.shape === 'host' && name === subject.scope && !isPlural && !matched[1]?.leads.length && literal;
  }),
  rule(['not', 'literal'], ([not, literal], { subject }) => {
    const condition =
      literal.shape === 'host' &&
      conditionOn(subject, hostField(subject, literal.values) ?? '', literal, undefined, true);
    return condition && [not, { kind: 'condition', condition }];
  }),
  rule(['literal', 'notAfter'], ([literal, not], { subject, after }) => {
    // "A 말고 B" (not A but B) corrects the scope.
    if (literal.shape === 'host' && senseOf(after[0], 'literal')?.shape === 'host') return [];
    const condition =
      literal.shape === 'host' &&
      conditionOn(subject, hostField(subject, literal.values) ?? '', literal, undefined, true);
    return condition && [{ kind: 'condition', condition }, not];
  }),
  rule(['literal'], ([literal], { subject }) => {
    if (literal.shape !== 'host' || !subject.scope) return undefined;
    const wildcards = literal.values.filter((host) => host.startsWith('*.'));
    const scope = parts({ scope: literal.values.map((host) => host.replace(/^\*\./, '')) });
    if (wildcards.length === 0) return scope;
    // A record or a certificate can be named "*.example.com". For events, the name stands for every host below.
    const condition = conditionOn(
      subject,
      fieldFor(subject, 'host') ?? (subject.kind === 'dataset' ? 'host' : (subject.key ?? '')),
      { ...literal, isQuoted: subject.kind === 'resource' },
      undefined,
    );
    return condition && wildcards.length === literal.values.length && [scope, { kind: 'condition', condition }];
  }),
];
