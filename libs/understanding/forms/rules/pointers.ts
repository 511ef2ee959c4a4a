// Reads the words that stand for something in the last answer, such as "that IP" and "she".
import { asParts, canBe, type Sense, type Term } from '../grammar/sense.ts';
import { isZoneName } from '../subjects/hosts.ts';
import { fieldFor, takesShape } from '../subjects/traits.ts';
import { findLiterals } from '../words/literals.ts';
import { picked } from './rows.ts';
import { rule, type Rule, type Site } from './rewrite.ts';

export const removal = (name: string): Sense => ({ kind: 'removal', names: [name] });

/** "That IP" has one meaning only if the last question, or every row of its answer, has the same one. */
export function pinned(site: Site, field: string, from = field): Sense | undefined {
  const { subject, answered } = site;
  // Another subject has other names for its fields: an origin's address is a record's content.
  const isLike = (value: string): boolean =>
    findLiterals(value).some(({ literals: [first] }) => first && takesShape(subject.fields[field], first.shape));
  const alike = answered.form?.of === subject.name ? [] : Object.values(answered.pinned).filter(isLike);
  const value = answered.pinned[from] ?? (alike.length === 1 ? alike[0] : undefined);
  return value === undefined ? undefined : picked(site, field, value);
}

const isPointedAt = (term: Term | undefined): boolean => term?.leads.includes('that') === true;

/** A value that is taken from one event is wanted in others too, so that event's ID is dropped. */
function sharedValue(site: Site, field: string): Sense[] {
  const { key = '', fields } = site.subject;
  const condition = pinned(site, field);
  if (!condition) return [{ kind: 'unanswered' }];
  return takesShape(fields[key], 'id') && field !== key ? [condition, removal(key)] : [condition];
}

export const POINTER_RULES: Rule[] = [
  rule(['latest'], (_, { subject }) => {
    const by = subject.kind === 'resource' ? subject.time : undefined;
    return by !== undefined && asParts({ order: { by, direction: 'desc' }, top: 1 });
  }),
  // "The same user agent" is the last answer's, but "are they all the same ASN?" is answered by ASN.
  rule(['same|person', 'field'], ([, field], site) => {
    if (site.hints.has('all') && !pinned(site, field.name) && site.subject.kind === 'dataset') return field;
    return field.name !== site.subject.scope && sharedValue(site, field.name);
  }),
  // "That IP". The thread itself knows what "that zone" is.
  rule(['field'], ([{ name, isPlural }], site) => {
    return isPointedAt(site.matched[0]) && !isPlural && name !== site.subject.scope && sharedValue(site, name);
  }),
  rule(['person'], (_, site) => {
    const field = fieldFor(site.subject, 'email') ?? fieldFor(site.subject, 'ip');
    return (field !== undefined && pinned(site, field)) || { kind: 'unanswered' };
  }),
  // In "how often has that rule fired?", the rule is the one of the last answer, and no grouping.
  rule(['subject'], ([{ means }], site) => {
    const [field, ...others] = means?.by ?? [];
    const thing = isPointedAt(site.matched[0]) && field && others.length === 0 && !means?.where && pinned(site, field);
    return thing ? [thing, { kind: 'subject' }] : undefined;
  }),
  // After some events, "that rule" is the one that they all name.
  rule(['subject'], ([named], site) => {
    const { key, keyNames = [] } = site.subject;
    if (!isPointedAt(site.matched[0]) || named.isPlural || key === undefined) return undefined;
    const thing = keyNames.map((kind) => pinned(site, key, kind)).find(Boolean);
    if (thing) return [named, thing];
    // After a question about one host, "that record" is the host's. The thread knows the other things that it links.
    const { subject, answered, previous } = site;
    const isOfHost =
      subject.kind === 'resource' &&
      subject.holdsHosts &&
      Array.isArray(previous.scope) &&
      !previous.scope.some(isZoneName);
    const isLinked =
      answered.form && subject.sameThings?.(answered.form, [answered.pinned])?.some(({ field }) => field === key);
    return (isOfHost === true || isLinked === true) && [{ kind: 'filler' }, named];
  }),
  // In "the SPF one", "one" is no number.
  rule(['number'], (_, { isFollowUp, before, after, matched: [term] }) => {
    const isPronoun =
      term?.typed === '1' &&
      (term.leads.length > 0 || before.length > 0) &&
      !canBe(before.at(-1), 'top', 'rank', 'first', 'test', 'field') &&
      !canBe(after[0], 'testAfter', 'measure', 'timeUnit');
    return isFollowUp && isPronoun && (isPointedAt(term) || !canBe(after[0], 'field', 'subject')) && [];
  }),
  // "Now Taiwan" turns to something else, and names no time.
  rule(['time'], (_, { isFollowUp, before, after, matched: [term] }) => {
    return (
      isFollowUp &&
      /^now$/i.test(term?.typed ?? '') &&
      before.length === 0 &&
      after.some((other) => !canBe(other, 'filler')) &&
      []
    );
  }),
  // "What were they looking at?" and "어디 찔렀어" (where did it poke?) ask for the paths.
  rule(['where?', 'seeks'], ([where], { subject, isFollowUp, hints, terms, after, matched: [asked] }) => {
    const asks = where ? /^어디(?!서)|^where/i.test(asked?.typed ?? '') && !hints.has('from') : hints.has('which');
    const saysWhat =
      terms.some((term) => canBe(term, 'field', 'measure', 'count', 'unit') && !canBe(term, 'seeks')) ||
      canBe(after[0], 'literal');
    return (
      isFollowUp &&
      asks &&
      !saysWhat &&
      subject.implied &&
      subject.key !== undefined && { kind: 'field', name: subject.key }
    );
  }),
  // "Where are the Reddit people landing?".
  rule(['where', 'phrase|value', 'seeks'], ([, whose], { subject: { implied, key }, isFollowUp, hints }) => {
    return isFollowUp && implied && key !== undefined && !hints.has('from') && [whose, { kind: 'field', name: key }];
  }),
  // In "받아간 IP" (the IPs that fetched it), the field says what is asked for.
  rule(['seeks'], (_, { isFollowUp, terms }) => isFollowUp && terms.some((term) => canBe(term, 'field')) && []),
  // "Is it all from one host?" and "one host or all of them?" are answered by host.
  rule(
    ['number', 'field', 'or?', 'all|everywhere?'],
    ([, field, or], { isFollowUp, subject, hints, matched: [one] }) =>
      isFollowUp && subject.kind === 'dataset' && one?.typed === '1' && (!!or || hints.has('question')) && field,
  ),
];
