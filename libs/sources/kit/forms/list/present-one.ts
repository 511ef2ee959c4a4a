// Says the answer to a question about one thing, in sentences.
import type { Locale, Phrase } from '#libs/base';
import { label } from '#libs/forms';
import type { Answer } from '#libs/messages';
import { particle } from '../korean.ts';
import { capitalize, nouns } from '../words.ts';
import { codeOf, toCell, toColumn, toText } from './cells.ts';
import { singles } from './conditions.ts';
import type { Displayed } from './display.ts';
import { fieldOf, type Listing, type Row } from './rows.ts';
import type { Selection } from './select.ts';

/** Past this many sentences or characters, the fields are easier to read as a list of facts. */
const MAX_SENTENCES = 3;
const MAX_CHARS = 200;

/**
 * Returns undefined unless the form is about one thing. Of one zone, "is DNSSEC on?" gets the zone's value, whether it
 * meets the condition or not.
 */
export function presentOne(
  listing: Listing,
  { rows: all, matches, undecided, hasMore, coverage }: Selection,
  { rows: [row], asked, named, fields }: Displayed,
  locale: Locale,
): Answer | undefined {
  const { resource } = listing;
  const { key } = resource;
  const { language } = locale;
  const isMember = resource.scope === 'self' && all.length === 1;
  const isAlone = matches.length === 1 && asked.some((field) => field !== key) && undecided.length === 0;
  if (!row || !key || singles(row.values.get(key) ?? null).length === 0) return undefined;
  if (hasMore || coverage?.failed.length || !(isMember || isAlone)) return undefined;

  const { one, ko } = nouns(resource);
  const own = toText(listing, row, key, locale);
  const name = isMember ? own : { en: `the ${one} ${own}`, ko: `${ko} ${own}` }[language];
  const wanted = [...new Set(isMember ? named : asked)].filter((field) => field !== key);
  const others = fields.filter((field) => field !== key && !wanted.includes(field) && row.values.get(field) !== null);
  const said = wanted.length > 0 ? wanted : others.slice(0, 1);
  const hasCode = (field: string): boolean => codeOf(listing, row, [field]).length > 0;
  const sentences = said
    .map((field, index) => {
      const lead = hasCode(field) ? fieldOf(resource, field).introduceCode?.(own) : undefined;
      return (lead ?? sayField(listing, row, field, name, locale, index === 0))[language];
    })
    .join(' ');
  const fits = said.length === 1 || (said.length > 1 && said.length <= MAX_SENTENCES && sentences.length <= MAX_CHARS);

  const facts = [...wanted, ...others]
    .filter((field) => !hasCode(field) && (!fits || !said.includes(field)))
    .map((field) => ({
      label: toColumn(fieldOf(resource, field), language).label,
      value: toText(listing, row, field, locale),
    }));
  const headline = fits ? sentences : { en: `Details of ${name}.`, ko: `${name}의 세부 정보입니다.` }[language];
  const code = codeOf(listing, row, [...wanted, ...others]);
  return { headline, ...(code.length > 0 && { code }), ...(facts.length > 0 && { facts }) };
}

/** Korean names the thing only in the first sentence. */
function sayField(listing: Listing, row: Row, name: string, thing: string, locale: Locale, isFirst: boolean): Phrase {
  const field = fieldOf(listing.resource, name);
  const [en, ko] = [label(field, 'en'), label(field, 'ko')];
  const topic = (isFirst ? `${thing}의 ` : '') + particle(ko, '은', '는');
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
