// Reads the words that stand for something in the last answer, such as "the first one" and "that IP".
import type { Subject } from '#libs/forms';
import type { Condition, Form, Row } from '#libs/messages';
import { asParts, canBe, senseOf, type Sense, type Term } from '../grammar/sense.ts';
import { isZoneName } from '../subjects/hosts.ts';
import { fieldFor, isFreeText, isLog, takesShape } from '../subjects/traits.ts';
import { findLiterals } from '../words/literals.ts';
import { isPlainWord } from './names.ts';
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
export function rowConditions(row: Row, { by, scope }: Form, subject: Subject): Condition[] | undefined {
  const { key = '', fields } = subject;
  const isNamed = !isLog(subject) || takesShape(fields[key], 'id');
  const own = isNamed ? [subject.scope, key, ...(subject.kind === 'resource' ? (subject.tellsApart ?? []) : [])] : [];
  // The last question may have said the zone already, and a host there says more.
  const names = (by ?? own).filter(
    (name) => name && name !== 'self' && !(name === subject.scope && scope?.length === 1),
  );
  const conditions = names.map((field = ''): Condition => ({ field, op: 'is', values: [row[field] ?? ''] }));
  return conditions.length > 0 && conditions.every(({ values }) => values[0]) ? conditions : undefined;
}

function pickedRow(row: Row | undefined, site: Site): Sense[] | undefined {
  const conditions = row && rowConditions(row, site.previous, site.subject);
  return conditions?.map(({ field, values }) => picked(site, field, String(values[0])));
}

/** In "the checkout one", a word that nothing declares is a part of a name. */
export function namedOne(terms: Term[]): [word: Term, one: Term] | undefined {
  const at = terms.findIndex((term, index) => {
    const isWord = senseOf(term, 'literal')?.shape === 'name' || (canBe(term, 'unknown') && isPlainWord(term));
    return isWord && term.leads.at(-1) === 'the' && senseOf(terms[index + 1], 'number')?.values[0] === 1;
  });
  const [word, one] = [terms[at], terms[at + 1]];
  return word && one && [word, one];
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
  if (word.length < MIN_PART_CHARS) return undefined;
  const lower = word.toLowerCase();
  // A list has several columns, and the word must be in just one of them.
  const hasWord = (name: string): boolean =>
    isFreeText(subject.fields[name]) &&
    answered.rows.some((row) =>
      row[name]
        ?.toLowerCase()
        .split(/[^a-z\d]/)
        .includes(lower),
    );
  const [field, ...others] = answered.by ?? Object.keys(subject.fields).filter(hasWord);
  if (field === undefined || others.length > 0) return undefined;
  if (!answered.by) return { kind: 'condition', condition: { field, op: 'contains', values: [word] } };
  const values = answered.rows.flatMap((row) => row[field] ?? []);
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

function firstRows([count = 0]: number[], { answered: { by = [], rows }, previous }: Site): Sense[] | undefined {
  const [field = '', ...others] = by;
  const values = rows.slice(0, count).flatMap((row) => row[field] ?? []);
  const isKnown = others.length === 0 && values.length === count && previous.order?.direction !== 'asc';
  return isKnown ? [{ kind: 'condition', condition: { field, op: 'is', values } }] : undefined;
}

export const POINTER_RULES: Rule[] = [
  // In "the second rule" and "1등 존", the noun only says what the rows are.
  rule(['row', 'field|subject'], ([row, noun], { answered: { by, rows }, matched: [, term] }) => {
    const isOfRows = noun.kind === 'field' ? by?.includes(noun.name) : !by && rows.length > 0 && !noun.means;
    return isOfRows && !noun.isPlural && term?.leads.length === 0 && row;
  }),
  // "The first one", "1등".
  rule(['row'], ([{ position }], site) => pickedRow(site.answered.rows[position - 1], site)),
  // "Except the top 3" leaves out the first rows of a ranking.
  rule(['not', 'top', 'number'], ([not, , { values }], site) => firstRows(values, site)?.toSpliced(0, 0, not)),
  rule(['top', 'number', 'notAfter'], ([, { values }, not], site) => firstRows(values, site)?.concat(not)),
  rule(['latest'], (_, { subject }) => {
    const by = subject.kind === 'resource' ? subject.time : undefined;
    return by !== undefined && asParts({ order: { by, direction: 'desc' }, top: 1 });
  }),
  // "The same user agent", "that IP". The thread itself knows what "that zone" is.
  // "Are they all the same ASN?" is answered by ASN.
  rule(['same|person', 'field'], ([, field], site) => {
    if (site.hints.has('all') && !pinned(site, field.name) && site.subject.kind === 'dataset') return field;
    return field.name !== site.subject.scope && sharedValue(site, field.name);
  }),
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
  rule(['unknown'], (_, site) => partOfRows(site.matched[0]?.typed ?? '', site)),
  rule(['unknown|literal', 'number'], (_, { subject, isFollowUp, answered: { by = [] }, matched }) => {
    const [word] = namedOne(matched.filter((term) => term !== undefined)) ?? [];
    const field = subject.kind === 'resource' ? (by[0] ?? subject.text ?? subject.key) : by[0];
    if (!word || !isFollowUp || field === undefined || !isFreeText(subject.fields[field])) return undefined;
    const values = senseOf(word, 'literal')?.values ?? [word.typed];
    return { kind: 'condition', condition: { field, op: 'contains', values } };
  }),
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
