// Reads the words that pick rows of the last answer, by their place in it or by a part of their text.
import type { Subject } from '#libs/forms';
import type { Condition, Form, Row } from '#libs/messages';
import { asParts, canBe, senseOf, type Sense, type Term } from '../grammar/sense.ts';
import { isFreeText, isLog, takesShape } from '../subjects/traits.ts';
import { isPlainWord } from './names.ts';
import { rule, type Rule, type Site } from './rewrite.ts';

/** A shorter word could be a part of any row's text by chance. */
const MIN_PART_CHARS = 3;

/** A zone or a host says where to look. Any other value is a condition. */
export function picked({ subject }: Site, field: string, value: string): Sense {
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
  if (!answered.by)
    return picksAmong(site) ? { kind: 'condition', condition: { field, op: 'contains', values: [word] } } : undefined;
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

/** A list's comments and descriptions hold many ordinary words, so the message must also pick with the word. */
function picksAmong({ hints, terms }: Site): boolean {
  return hints.has('only') || terms.some((term) => canBe(term, 'not', 'notAfter'));
}

export const ROW_RULES: Rule[] = [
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
  rule(['unknown'], (_, site) => partOfRows(site.matched[0]?.typed ?? '', site)),
  // "The checkout one".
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
];
