// The words in which a list speaks of its things, and of where it looked.
import { counted, type Language, type Phrase } from '#libs/base';
import { label, sayCondition, type Resource } from '#libs/forms';
import { formatCount, type Condition, type Form } from '#libs/messages';
import type { Fetched } from '../things.ts';

const MAX_LISTED = 30;
/** A scope of up to this many members is said by their names. */
const MAX_NAMED = 3;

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

/** Says where a list looked: "example.com", "300 zones", or "24 of 25 zones" if one failed. */
export function sayPlace(
  resource: Resource,
  { form, coverage }: { form: Form } & Pick<Fetched<unknown>, 'coverage'>,
): Phrase | undefined {
  const member = resource.fields[resource.scope ?? ''];
  if (!member || !coverage) return undefined;
  const { read, failed } = coverage;
  const names = Array.isArray(form.scope) ? form.scope : read;
  if (failed.length === 0 && names.length <= MAX_NAMED) return listSome(names);
  const members = nouns(member);
  const [some, all] = [formatCount(read.length), formatCount(read.length + failed.length)];
  if (failed.length === 0) return { en: amount(read.length, members), ko: `${members.ko} ${all}개` };
  return { en: `${some} of ${all} ${members.many}`, ko: `${members.ko} ${all}개 중 ${some}개` };
}

/** "Status paused and no DMARC record". It is empty without conditions. */
export function sayConditions({ fields }: Resource, conditions: Condition[] = []): Phrase {
  const say = (language: Language): string[] =>
    conditions.map((condition) => sayCondition(condition, fields[condition.field], language));
  return { en: say('en').join(' and ').replaceAll(/ (?=(?:last|next) \d)/g, ' in the '), ko: say('ko').join(', ') };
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
