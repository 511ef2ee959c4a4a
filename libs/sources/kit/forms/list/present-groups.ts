// Says a list that is counted by groups.
import type { Language, Locale, Phrase } from '#libs/base';
import { label, sayCondition } from '#libs/forms';
import { formatCell, formatCount, type Answer, type Cell, type Column, type Condition } from '#libs/messages';
import { particle } from '../korean.ts';
import { amount, capitalize, nouns, sayPart } from '../words.ts';
import { isCode, NONE, toColumn, valueCell } from './cells.ts';
import type { Group, Grouped } from './groups.ts';
import { fieldOf, type Listing } from './rows.ts';
import type { Selection } from './select.ts';
import { koreanTotal, sayConditions, sayFound, sayPlace, sayUnknown } from './words.ts';

/** A headline names up to this many groups, and of more only the leading ones, if they fit. */
const MAX_NAMED_GROUPS = 8;
const LEADING_GROUPS = 3;
const MAX_NAMED_CHARS = 160;
const GROUPS = { one: 'group', many: 'groups', ko: '그룹' };

export function presentGroups(listing: Listing, selection: Selection, grouped: Grouped, locale: Locale): Answer {
  const { language, timezone } = locale;
  const { by, groups, undecided } = grouped;
  const { having = [], count, top } = selection.form;
  const isAboutGroups = having.length > 0 || count === true;
  const placed = selection.matches.length + selection.undecided.length - undecided.length;
  const total = isAboutGroups
    ? sayGroups(listing, selection, grouped)
    : sayFound(listing.resource, selection, placed, undecided.length);
  const shown = groups.slice(0, top);
  if (shown.length === 0) return { headline: capitalize(total[language]) };

  const fields = by.map((name) => fieldOf(listing.resource, name));
  // A time is grouped by its day, which is text already.
  const columns = fields.map((field): Column => {
    const column = toColumn(field, language);
    return column.kind === 'time' ? { ...column, kind: 'text' } : column;
  });
  const cells = ({ values }: Group): Cell[] =>
    fields.map((field, index) => valueCell(field, values[index] ?? null, language) ?? NONE[language]);
  const areEmpty = shown.every((group) => group.count === 0);
  const names = shown.slice(0, MAX_NAMED_GROUPS).map((group) => {
    const name = cells(group).map((cell, index) => formatCell(cell, columns[index]?.kind ?? 'text', timezone));
    return name.join(' · ') + (areEmpty ? '' : ` (${formatCount(group.count)})`);
  });
  const named = shown.length > MAX_NAMED_GROUPS ? names.slice(0, areEmpty ? 0 : LEADING_GROUPS) : names;
  const isLargestFirst = groups.every((group, at) => group.count >= (groups[at + 1]?.count ?? 0));
  const first = {
    en: `${isLargestFirst ? 'Top' : 'First'} ${named.length} of ${formatCount(groups.length)}`,
    ko: `${formatCount(groups.length)}개 중 ${isLargestFirst ? '상위' : '처음'} ${named.length}개`,
  };
  const lead = named.length < groups.length ? first[language] : columns.map((column) => column.label).join(' · ');
  const fits =
    named.length > 0 && named.join(', ').length <= MAX_NAMED_CHARS && !by.some((name) => isCode(listing, name));
  return {
    headline: capitalize(total[language]) + (fits ? ` ${lead}: ${named.join(', ')}.` : ''),
    tables: [
      {
        columns: [...columns, { label: capitalize(label(listing.resource, language)), kind: 'count' }],
        rows: shown.map((group) => [...cells(group), group.count]),
      },
    ],
  };
}

/** "12 of 300 zones have no DNS records with type MX." */
function sayGroups({ resource }: Listing, selection: Selection, { by, groups, doubtful }: Grouped): Phrase {
  const { form, coverage } = selection;
  const things = nouns(resource);
  const [name = ''] = by;
  const kinds = by.length === 1 ? nouns(fieldOf(resource, name)) : GROUPS;
  const conditions = sayConditions(resource, form.where);
  const unknown = sayUnknown(doubtful.length, kinds);
  const total = groups.length;
  const size = saySize(form.having ?? [], things.many, things.ko);
  const isByMember = by.length === 1 && name === resource.scope && coverage !== undefined;
  const checked = (coverage?.read.length ?? 0) - doubtful.length;
  const place = sayPlace(resource, selection);
  const which = isByMember ? sayPart(total, checked, kinds) : amount(total, kinds) + place.en;
  const among = isByMember ? `${kinds.ko} ${formatCount(checked)}개 중 ` : place.ko;
  return {
    en: `${which} ${total === 1 ? 'has' : 'have'} ${size.en}${conditions.en && ` with ${conditions.en}`}.${unknown.en}`,
    ko: `${among}${conditions.ko}${size.ko} ${particle(kinds.ko, '은', '는')} ${koreanTotal(total)}.${unknown.ko}`,
  };
}

/** Says `having` as what a group has: "no rules", "over 100 records". */
function saySize(having: Condition[], many: string, ko: string): Phrase {
  const subject = particle(ko, '이', '가');
  const [first] = having;
  const isZero = having.length === 1 && first?.op === 'is' && first.values[0] === 0;
  if (!first || (isZero && first.not)) return { en: many, ko: `${subject} 있는` };
  if (isZero) return { en: `no ${many}`, ko: `${subject} 없는` };
  const bounds = (language: Language): string[] =>
    having.map((condition) => sayCondition(condition, { en: '', ko: '', type: 'number' }, language).trim());
  return { en: `${bounds('en').join(' and ')} ${many}`, ko: `${ko} 수가 ${bounds('ko').join(', ')}인` };
}
