// Says a list of things: how many there are, what stands out, and a table.
import type { Locale, Phrase } from '#libs/base';
import { formatCount, type Answer, type Table } from '#libs/messages';
import { capitalize, nouns, sayPart } from '../words.ts';
import { codeOf, isCode, summarize, toCell, toColumn, toText } from './cells.ts';
import { isException, type Displayed } from './display.ts';
import { presentOne } from './present-one.ts';
import { fieldOf, type Listing, type Row } from './rows.ts';
import type { Selection } from './select.ts';
import { sayConditions, sayFound, sayUnknown } from './words.ts';

const NEAR_MISSES = { en: 'Looked at, and not matching', ko: '확인했지만 조건에 맞지 않는 항목' };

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
  const single = presentOne(listing, selection, displayed, locale);
  if (single) return single;

  const { rows } = displayed;
  if (selection.matches.length === 0)
    return { headline, tables: [{ ...toTable(listing, selection, displayed, locale), title: NEAR_MISSES[language] }] };
  if (rows.length < selection.matches.length) {
    const cut = { en: `The table has the first ${rows.length}.`, ko: `표에는 처음 ${rows.length}개만 있습니다.` };
    return { headline: `${headline} ${cut[language]}`, ...layOut(listing, selection, displayed, locale) };
  }
  const [first, ...facts] = summaryFields(listing, selection, displayed).flatMap((name) => {
    const value = summarize(listing, rows, name, locale);
    return value ? { label: toColumn(fieldOf(listing.resource, name), language).label, value } : [];
  });
  return {
    headline: first ? `${headline} ${first.label}: ${first.value}.` : headline,
    ...(facts.length > 0 && { facts }),
    ...layOut(listing, selection, displayed, locale),
  };
}

/** Commands leave the table, where they could be cut or wrapped. Each is a block of code under its thing's name. */
function layOut(
  listing: Listing,
  selection: Selection,
  displayed: Displayed,
  locale: Locale,
): Pick<Answer, 'code' | 'tables' | 'exported'> {
  const { key } = listing.resource;
  const { rows, fields } = displayed;
  const whole = toTable(listing, selection, displayed, locale);
  const comment = (row: Row): string => (key ? `# ${toText(listing, row, key, locale).replaceAll(/\s+/g, ' ')}\n` : '');
  const code = rows.flatMap((row) => codeOf(listing, row, fields).map((command) => comment(row) + command));
  if (code.length === 0) return { tables: [whole] };
  const rest = { ...displayed, fields: fields.filter((name) => !isCode(listing, name)) };
  return { code, tables: [toTable(listing, selection, rest, locale)], exported: [whole] };
}

function sayTotal({ resource }: Listing, selection: Selection): Phrase {
  const { form, rows, matches, undecided } = selection;
  const found = sayFound(resource, selection, matches.length, undecided.length);
  // The source may have filtered other things before they were counted, but never the members of a scope.
  if (resource.scope !== 'self' || !form.where?.length) return found;
  const things = nouns(resource);
  const checked = rows.length - undecided.length;
  const has = `${matches.length > 1 ? 'have' : 'has'} ${sayConditions(resource, form.where).en}`;
  return {
    en: `${sayPart(matches.length, checked, things)} ${has}.${sayUnknown(undecided.length, things).en}`,
    ko: `${things.ko} ${formatCount(checked)}개 중 ${found.ko}`,
  };
}

/** The fields that are worth summing up: those asked about, then those in which the things differ notably. */
function summaryFields(listing: Listing, { form }: Selection, { rows, asked, named, fields }: Displayed): string[] {
  const { resource } = listing;
  const { key, scope, drillDowns = [] } = resource;
  const differing = fields.filter((name) => name !== scope && varies(rows, name));
  const narrowed = differing.filter((name) => {
    const { values, type } = fieldOf(resource, name);
    return named.includes(name) && (values !== undefined || type === 'number');
  });
  // A paused zone is beside the point of a question about DNSSEC.
  const isAboutOthers = scope === 'self' && named.length > 0;
  const notable = differing.filter((name) => !isAboutOthers && rows.some((row) => isException(listing, row, name)));
  // The headline has said the one value that a condition leaves.
  const isSaid = (name: string): boolean =>
    !varies(rows, name) && !!form.where?.some(({ field, op, not }) => field === name && op === 'is' && !not);
  const chosen = [...new Set([...asked, ...narrowed, ...notable])].filter(
    (name) => name !== key && !isSaid(name) && !isCode(listing, name),
  );
  return chosen.length > 0 || isAboutOthers
    ? chosen
    : drillDowns.filter((name) => differing.includes(name)).slice(0, 1);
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
    columns: shown.map((name) => {
      const isMember = resource.scope === 'self' && name === resource.key;
      const { one, ko } = nouns(resource);
      return toColumn({ ...fieldOf(resource, name), ...(isMember && { en: one, ko }) }, language);
    }),
    rows: rows.map((row) => shown.map((name) => toCell(listing, row, name, language))),
  };
}
