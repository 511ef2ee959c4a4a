// Says a list of things: a sentence for one thing, and otherwise how many there are, what stands out, and a table.
import type { Locale, Phrase } from '#libs/base';
import { label } from '#libs/forms';
import { formatCount, type Answer, type Table } from '#libs/messages';
import { summarize, toCell, toColumn, toText } from './cells.ts';
import { singles } from './conditions.ts';
import { isException } from './order.ts';
import { fieldOf, type Listing, type Row } from './rows.ts';
import type { Selection } from './select.ts';
import { amount, capitalize, nouns, particle, sayConditions, sayPlace, sayUnknown } from './words.ts';

/** Up to this many fields of one thing are said in sentences. More are listed as facts. */
const MAX_SENTENCES = 3;
const NEAR_MISSES = { en: 'Looked at, and not matching', ko: '확인했지만 조건에 맞지 않는 항목' };

export interface Displayed {
  /** The things to show, in order. If nothing matches, these are the few that were looked at. */
  rows: Row[];
  /** The fields that the form asks about. */
  asked: string[];
  /** Those, and the fields of its conditions and its order. */
  named: string[];
  /** Those, and the resource's own columns. */
  fields: string[];
}

/** Without `displayed`, the answer is only the number. */
export function presentThings(
  listing: Listing,
  selection: Selection,
  displayed: Displayed | undefined,
  locale: Locale,
): Answer {
  const { language } = locale;
  const headline = capitalize(sayTotal(listing, selection)[language]);
  if (!displayed || displayed.rows.length === 0) return { headline };
  const single = presentSingle(listing, selection, displayed, locale);
  if (single) return single;

  const { rows } = displayed;
  const table = toTable(listing, selection, displayed, locale);
  if (selection.matches.length === 0) return { headline, tables: [{ ...table, title: NEAR_MISSES[language] }] };
  if (rows.length < selection.matches.length) {
    const cut = { en: `The table has the first ${rows.length}.`, ko: `표에는 처음 ${rows.length}개만 있습니다.` };
    return { headline: `${headline} ${cut[language]}`, tables: [table] };
  }
  const [first, ...facts] = summaryFields(listing, displayed).flatMap((name) => {
    const value = summarize(listing, rows, name, locale);
    return value ? { label: toColumn(fieldOf(listing.resource, name), language).label, value } : [];
  });
  return {
    headline: first ? `${headline} ${first.label}: ${first.value}.` : headline,
    ...(facts.length > 0 && { facts }),
    tables: [table],
  };
}

function sayTotal({ resource }: Listing, selection: Selection): Phrase {
  const { form, rows, matches, undecided, hasMore } = selection;
  const things = nouns(resource);
  const conditions = sayConditions(resource, form.where);
  const unknown = sayUnknown(undecided.length, things);
  const total = matches.length;
  const has = conditions.en && ` ${total === 1 ? 'has' : 'have'} ${conditions.en}`;
  const meeting = conditions.ko && `조건(${conditions.ko})에 맞는 `;
  const number = total === 0 ? '없습니다' : `${formatCount(total)}개${hasMore ? ' 이상' : ''}입니다`;
  const found = `${meeting}${particle(things.ko, '은', '는')} ${number}.${unknown.ko}`;

  // The source may have filtered other things before they were counted, but never the members of a scope.
  if (resource.scope === 'self' && has) {
    const checked = rows.length - undecided.length;
    const some = total === 0 ? 'none' : formatCount(total);
    return {
      en: `${some} of ${amount(checked, things)}${has}.${unknown.en}`,
      ko: `${things.ko} ${formatCount(checked)}개 중 ${found}`,
    };
  }
  const place = sayPlace(resource, selection);
  const cut = hasMore && total === 0 ? ONLY_SOME : { en: '', ko: '' };
  return {
    en: `${hasMore && total > 0 ? 'at least ' : ''}${amount(total, things)}${place ? ` in ${place.en}` : ''}${has}.${unknown.en}${cut.en}`,
    ko: `${place ? `${place.ko}에서 ` : ''}${found}${cut.ko}`,
  };
}

const ONLY_SOME = { en: ' There are more than could be looked at.', ko: ' 전부 확인하지는 못했습니다.' };

/** Answers a question about one thing. Of one zone, "is DNSSEC on?" gets the zone's value, whether it matches or not. */
function presentSingle(
  listing: Listing,
  { rows: all, matches, undecided, hasMore, coverage }: Selection,
  { rows: [row], asked, named, fields }: Displayed,
  locale: Locale,
): Answer | undefined {
  const { key, scope } = listing.resource;
  const isMember = scope === 'self' && all.length === 1;
  const isAlone = matches.length === 1 && asked.length > 0 && undecided.length === 0;
  if (!row || !key || hasMore || coverage?.failed.length || !(isMember || isAlone)) return undefined;

  const { one, ko } = nouns(listing.resource);
  const own = toText(listing, row, key, locale);
  const name = isMember ? own : { en: `the ${one} ${own}`, ko: `${ko} ${own}` }[locale.language];
  const wanted = [...new Set(isMember ? named : asked)].filter((field) => field !== key);
  const others = fields.filter((field) => field !== key && !wanted.includes(field) && row.values.get(field) !== null);
  const inOrder = [...wanted, ...others];
  const said = inOrder.slice(0, wanted.length > MAX_SENTENCES ? 1 : wanted.length || 1);
  if (said.length === 0) return undefined;
  const facts = inOrder.slice(said.length).map((field) => ({
    label: toColumn(fieldOf(listing.resource, field), locale.language).label,
    value: toText(listing, row, field, locale),
  }));
  const sentences = said.map((field) => sayField(listing, row, field, name, locale)[locale.language]);
  return { headline: sentences.join(' '), ...(facts.length > 0 && { facts }) };
}

function sayField(listing: Listing, row: Row, name: string, thing: string, locale: Locale): Phrase {
  const field = fieldOf(listing.resource, name);
  const [en, ko] = [label(field, 'en'), label(field, 'ko')];
  const topic = `${thing}의 ${particle(ko, '은', '는')}`;
  const value = row.values.get(name);
  if (value === undefined) return { en: `The ${en} of ${thing} is unknown.`, ko: `${topic} 알 수 없습니다.` };
  if (singles(value).length === 0 && toCell(listing, row, name, locale.language) === null) {
    return { en: capitalize(`${thing} has no ${en}.`), ko: `${thing}에는 ${particle(ko, '이', '가')} 없습니다.` };
  }
  const text = toText(listing, row, name, locale);
  const verb = /(?<![sui])s$/.test(en) ? 'are' : 'is';
  if (field.type !== 'flag') return { en: `The ${en} of ${thing} ${verb} ${text}.`, ko: `${topic} ${text}입니다.` };
  const state = field.say || field.format ? `${text} 상태입니다` : `${value ? '켜져' : '꺼져'} 있습니다`;
  return { en: `${capitalize(en)} ${verb} ${text} for ${thing}.`, ko: `${topic} ${state}.` };
}

/** The fields that are worth summing up: those asked about, then those in which the things differ notably. */
function summaryFields(listing: Listing, { rows, asked, named, fields }: Displayed): string[] {
  const { resource } = listing;
  if (rows.length === 1) return asked.filter((name) => name !== resource.key);
  const notable = fields.filter((name) => {
    const { values, type } = fieldOf(resource, name);
    if (type === 'time' || name === resource.key || !varies(rows, name)) return false;
    return (values !== undefined && named.includes(name)) || rows.some((row) => isException(listing, row, name));
  });
  const chosen = [...new Set([...asked.filter((name) => name !== resource.key), ...notable])];
  if (chosen.length > 0) return chosen;
  const usual = resource.drillDowns?.find((name) => name !== resource.scope && fields.includes(name));
  return usual && varies(rows, usual) ? [usual] : [];
}

function varies(rows: Row[], name: string): boolean {
  const first = String(rows[0]?.values.get(name));
  return rows.some(({ values }) => String(values.get(name)) !== first);
}

function toTable(listing: Listing, { coverage }: Selection, displayed: Displayed, { language }: Locale): Table {
  const { resource } = listing;
  const { rows, named, fields } = displayed;
  const isOnePlace = coverage !== undefined && coverage.read.length + coverage.failed.length === 1;
  const shown = fields.filter((name) => {
    if (name === resource.scope) return !isOnePlace;
    return named.includes(name) || resource.columns.includes(name) || varies(rows, name);
  });
  return {
    columns: shown.map((name) => toColumn(fieldOf(resource, name), language)),
    rows: rows.map((row) => shown.map((name) => toCell(listing, row, name, language))),
  };
}
