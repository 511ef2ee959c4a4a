// The words in which a list speaks of its things, and of where it looked.
import { counted, type Language, type Phrase } from '#libs/base';
import { label, sayCondition, type Resource } from '#libs/forms';
import { formatCount, type Condition, type Form } from '#libs/messages';
import type { Fetched } from '../things.ts';

const MAX_LISTED = 30;
/** A scope of up to this many members is said by their names. */
const MAX_NAMED = 3;
const ONLY_SOME = { en: ' More exist than were looked at.', ko: ' 확인하지 않은 항목이 더 있습니다.' };

export interface Nouns {
  one: string;
  many: string;
  ko: string;
}

export function nouns(words: Phrase & { noun?: { one: string; many: string } }): Nouns {
  const one = label(words, 'en').replace(/(?<![su])s$/, '');
  return { one, many: `${one}${one.endsWith('s') ? 'es' : 's'}`, ...words.noun, ko: label(words, 'ko') };
}

/** "3 zones", or "no zones". */
export function amount(count: number, { one, many }: Nouns): string {
  return count === 0 ? `no ${many}` : counted(count, one, many);
}

export function listSome(names: string[]): Phrase {
  const shown = names.slice(0, MAX_LISTED).join(', ');
  const more = names.length - MAX_LISTED;
  return more > 0 ? { en: `${shown} and ${more} more`, ko: `${shown} 외 ${more}개` } : { en: shown, ko: shown };
}

/** "3 of 300 zones", or "none of 300 zones". */
export function sayPart(part: number, whole: number, things: Nouns): string {
  return `${part === 0 ? 'none' : formatCount(part)} of ${amount(whole, things)}`;
}

type Looked = { form: Form } & Pick<Fetched<unknown>, 'coverage' | 'hasMore'>;

/**
 * Says where a list looked: " for example.com", or " across 24 of 25 zones" if one failed. The English ends a noun's
 * phrase, and the Korean begins a sentence. Both are empty for a resource that has no scope but itself.
 */
export function sayPlace(resource: Resource, { form, coverage }: Looked): Phrase {
  const member = resource.fields[resource.scope ?? ''];
  if (!member || !coverage) return { en: '', ko: '' };
  const { read, failed } = coverage;
  const names = Array.isArray(form.scope) ? form.scope : read;
  if (failed.length === 0 && names.length <= MAX_NAMED) {
    return { en: ` for ${names.join(', ')}`, ko: `${names.join(', ')}${form.where?.length ? '에서' : '의'} ` };
  }
  const members = nouns(member);
  const all = read.length + failed.length;
  const some = failed.length > 0 ? ` 중 ${formatCount(read.length)}개` : '';
  return {
    en: ` across ${failed.length > 0 ? sayPart(read.length, all, members) : amount(all, members)}`,
    ko: `${members.ko} ${formatCount(all)}개${some}에서 `,
  };
}

/** "12 DNS records for example.com have type A." */
export function sayFound(resource: Resource, looked: Looked, total: number, unchecked: number): Phrase {
  const things = nouns(resource);
  const place = sayPlace(resource, looked);
  const conditions = sayConditions(resource, looked.form.where);
  const unknown = sayUnknown(unchecked, things);
  const cut = looked.hasMore ? ONLY_SOME : { en: '', ko: '' };
  const has = conditions.en && ` ${total === 1 ? 'has' : 'have'} ${conditions.en}`;
  return {
    en: `${looked.hasMore && total > 0 ? 'at least ' : ''}${amount(total, things)}${place.en}${has}.${unknown.en}${cut.en}`,
    ko: `${place.ko}${conditions.ko}${particle(things.ko, '은', '는')} ${koreanTotal(total, looked.hasMore)}.${unknown.ko}${cut.ko}`,
  };
}

export function koreanTotal(total: number, hasMore = false): string {
  return total === 0 ? '없습니다' : `${formatCount(total)}개${hasMore ? ' 이상' : ''}입니다`;
}

/** "Status paused and no DMARC record". The Korean goes before a noun. Both are empty without conditions. */
export function sayConditions({ fields }: Resource, conditions: Condition[] = []): Phrase {
  const say = (language: Language): string[] =>
    conditions.map((condition) => sayCondition(condition, fields[condition.field], language));
  return {
    en: say('en')
      .join(' and ')
      .replaceAll(/ (?=(?:last|next) \d)/g, ' in the '),
    ko: conditions.length > 0 ? `조건(${say('ko').join(', ')})에 맞는 ` : '',
  };
}

export function sayUnknown(count: number, { one, many, ko }: Nouns): Phrase {
  if (count === 0) return { en: '', ko: '' };
  return {
    en: ` ${counted(count, one, many)} could not be checked.`,
    ko: ` ${ko} ${formatCount(count)}개는 확인하지 못했습니다.`,
  };
}

/** Capitalizes a sentence, unless it begins with a name such as example.com. */
export function capitalize(text: string): string {
  return text.replace(/^[a-z](?=[a-z-]*(?:[ :]|$))/, (first) => first.toUpperCase());
}

/** Adds the Korean particle that fits a word's last sound: `particle('존', '은', '는')` is 존은. */
export function particle(word: string, afterConsonant: string, afterVowel: string): string {
  const last = word.replace(/\W+$/u, (end) => end.replace(/[^가-힣]/g, '')).at(-1) ?? '';
  const isClosed = /[가-힣]/.test(last) ? (last.charCodeAt(0) - 0xac00) % 28 > 0 : /[lmnr013678]/i.test(last);
  return word + (isClosed ? afterConsonant : afterVowel);
}
