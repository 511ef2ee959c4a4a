// Reads the words that stand for something in the last answer, such as "the first one" and "that IP".
import type { Row } from '#libs/messages';
import { asParts, canBe, type Sense, type Term } from '../grammar/sense.ts';
import { isZoneName } from '../subjects/hosts.ts';
import { isLog, takesShape } from '../subjects/traits.ts';
import { findLiterals } from '../words/literals.ts';
import { rule, type Rule, type Site } from './rewrite.ts';

/** A shorter word could be a part of any row's text by chance. */
const MIN_PART_CHARS = 3;

export const removal = (name: string): Sense => ({ kind: 'removal', names: [name] });

/** A zone or a host says where to look. Any other value is a condition. */
function picked({ subject }: Site, field: string, value: string): Sense {
  const isPlace = field === subject.scope || (subject.scope === 'self' && field === subject.key);
  if (isPlace) return asParts({ scope: [value] });
  return { kind: 'condition', condition: { field, op: 'is', values: [value] } };
}

/** A group is known by what it was grouped by, and a thing by its zone and its name. A log's entries have no name. */
function pickedRow(row: Row | undefined, site: Site): Sense[] | undefined {
  const { subject, previous, answered } = site;
  const names = answered.by ?? (isLog(subject) ? [] : [subject.scope, subject.key]);
  const fields = names.filter((name): name is string => name !== undefined && name !== 'self');
  const isComplete =
    fields.length > 0 && fields.every((name) => row?.[name] ?? (name === subject.scope && previous.scope));
  return isComplete ? fields.flatMap((name) => (row?.[name] ? picked(site, name, row[name]) : [])) : undefined;
}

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

/** After an answer by user agent, "okhttp" is a part of some rows. After one by host, "legacy" begins one. */
function partOfRows(word: string, site: Site): Sense | undefined {
  const { subject, answered } = site;
  const [field, ...others] = answered.by ?? [];
  if (field === undefined || others.length > 0 || word.length < MIN_PART_CHARS) return undefined;
  const values = answered.rows.flatMap((row) => row[field] ?? []);
  const lower = word.toLowerCase();
  if (subject.fields[field]?.match === 'contains') {
    const [part] = values.flatMap((value) => {
      const at = value.toLowerCase().indexOf(lower);
      return at < 0 ? [] : value.slice(at, at + word.length);
    });
    return part === undefined ? undefined : { kind: 'condition', condition: { field, op: 'contains', values: [part] } };
  }
  const folder = values
    .map((value) => /^\/[^/]+/.exec(value)?.[0])
    .find((first) => first?.toLowerCase() === `/${lower}`);
  if (folder) return { kind: 'condition', condition: { field, op: 'startsWith', values: [folder] } };
  const [only, ...rivals] = values.filter((value) =>
    [value, value.split('.')[0]].some((name) => name?.toLowerCase() === lower),
  );
  return only === undefined || rivals.length > 0 ? undefined : picked(site, field, only);
}

export const POINTER_RULES: Rule[] = [
  // "The first one", "1등".
  rule(['row'], ([{ position }], site) => pickedRow(site.answered.rows[position - 1], site)),
  rule(['latest'], (_, { subject }) => {
    const by = subject.kind === 'resource' ? subject.time : undefined;
    return by !== undefined && asParts({ order: { by, direction: 'desc' }, top: 1 });
  }),
  // "The same user agent", "that IP". The thread itself knows what "that zone" is.
  rule(['same', 'field'], ([, { name }], site) => name !== site.subject.scope && sharedValue(site, name)),
  rule(['field'], ([{ name, isPlural }], site) => {
    return isPointedAt(site.matched[0]) && !isPlural && name !== site.subject.scope && sharedValue(site, name);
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
  rule(['unknown'], (_, site) => partOfRows(site.matched[0]?.typed ?? '', site)),
  // After an answer by path, "the /blog ones" are those under it. So is a bare "/blog", if the rows have only those.
  rule(['literal'], ([{ shape, values }], { subject, answered, hints, matched: [term], after: [next] }) => {
    const field = subject.key ?? '';
    if (shape !== 'path' || !answered.by?.includes(field) || canBe(next, 'testAfter')) return undefined;
    const shown = answered.rows.map((row) => row[field] ?? '');
    const saysOnes = term?.leads.at(-1) === 'the' && hints.has('only');
    const isFolder = (value: string): boolean =>
      saysOnes ? !/[.*]/.test(value) : !shown.includes(value) && shown.some((path) => path.startsWith(`${value}/`));
    return values.every(isFolder) && { kind: 'condition', condition: { field, op: 'startsWith', values } };
  }),
  // In "the SPF one", "one" is no number.
  rule(['number'], ([{ values }], { isFollowUp, before, after, matched: [term] }) => {
    const hasArticle = before.at(-1)?.leads.some((lead) => lead === 'the' || lead === 'wish');
    const isPronoun =
      values[0] === 1 &&
      (hasArticle || term?.leads.at(-1) === 'which') &&
      !canBe(before.at(-1), 'top', 'rank', 'first');
    return isFollowUp && isPronoun && !canBe(after[0], 'field', 'subject') && [];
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
    const asks = where ? /^어디(?!서)/.test(asked?.typed ?? '') : hints.has('which');
    const saysWhat =
      terms.some((term) => canBe(term, 'field', 'measure', 'count', 'unit')) || canBe(after[0], 'literal');
    return (
      isFollowUp &&
      asks &&
      !saysWhat &&
      subject.implied &&
      subject.key !== undefined && { kind: 'field', name: subject.key }
    );
  }),
  // In "받아간 IP" (the IPs that fetched it), the field says what is asked for.
  rule(['seeks'], (_, { isFollowUp, terms }) => isFollowUp && terms.some((term) => canBe(term, 'field')) && []),
  // "One host or all of them?" is answered by host.
  rule(
    ['number', 'field', 'or', 'all|everywhere'],
    ([{ values }, field], { isFollowUp }) => isFollowUp && values[0] === 1 && field,
  ),
];
