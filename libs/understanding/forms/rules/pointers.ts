// Reads the words that stand for something in the last answer ("the first one", "that IP"), and those that widen the
// last question again ("other zones", "not just /cart").
import type { Condition, Row } from '#libs/messages';
import { asParts, canBe, senseOf, type Sense, type Term } from '../grammar/sense.ts';
import { isLog, takesShape } from '../subjects/traits.ts';
import { rule, type Rule, type Site } from './rewrite.ts';

const EVERYWHERE = asParts({ scope: 'all' });
/** A shorter word could be a part of any row's text by chance. */
const MIN_PART_CHARS = 3;

const removal = (name: string): Sense => ({ kind: 'removal', names: [name] });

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
function pinned(site: Site, field: string, from = field): Sense | undefined {
  const value = site.answered.pinned[from];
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
  // After some events, "that rule" is the one that they all name.
  rule(['subject'], ([named], site) => {
    const { key, keyNames = [] } = site.subject;
    if (!isPointedAt(site.matched[0]) || named.isPlural || key === undefined) return undefined;
    const thing = keyNames.map((kind) => pinned(site, key, kind)).find(Boolean);
    return thing && [named, thing];
  }),
  rule(['unknown'], (_, site) => partOfRows(site.matched[0]?.typed ?? '', site)),
];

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

export const WIDENING_RULES: Rule[] = [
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
  // "건수 말고 비율로" (as a rate, and not as a count).
  rule(['count', 'notAfter'], (_, { isFollowUp }) => isFollowUp && removal('count')),
  rule(['not', 'count'], (_, { isFollowUp }) => isFollowUp && removal('count')),
  // "The other end" turns the order round, unless the message says how.
  rule(['reverse'], (_, { previous: { order, by }, terms, subject }) => {
    if (terms.some((term) => canBe(term, 'rank') || senseOf(term, 'parts')?.parts.order)) return [];
    const direction = order?.direction ?? (by && subject.kind === 'dataset' ? 'desc' : undefined);
    return direction && asParts({ order: { ...order, direction: direction === 'asc' ? 'desc' : 'asc' } });
  }),
];
