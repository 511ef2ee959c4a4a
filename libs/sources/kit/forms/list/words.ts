// The words in which a list speaks of its things, and of where it looked.
import { counted, type Phrase } from '#libs/base';
import { sayCondition, type Resource } from '#libs/forms';
import { formatCount, type Condition, type Form } from '#libs/messages';
import { describing, particle } from '../korean.ts';
import type { Fetched } from '../things.ts';
import { amount, nouns, sayPart, type Nouns } from '../words.ts';

const MAX_LISTED = 30;
/** A scope of up to this many members is said by their names. */
const MAX_NAMED = 3;
const IN_WINDOW = { en: ' in this window', ko: '이 구간에 ' };
const ONLY_SOME = { en: ' More exist than were looked at.', ko: ' 확인하지 않은 항목이 더 있습니다.' };

export function listSome(names: string[]): Phrase {
  const shown = names.slice(0, MAX_LISTED).join(', ');
  const more = names.length - MAX_LISTED;
  return more > 0 ? { en: `${shown} and ${more} more`, ko: `${shown} 외 ${more}개` } : { en: shown, ko: shown };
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
  // Nothing in a log's window is not nothing ever.
  const when = total === 0 && looked.form.window ? IN_WINDOW : { en: '', ko: '' };
  const has = conditions.en && ` ${total === 1 ? 'has' : 'have'} ${conditions.en}`;
  return {
    en: `${looked.hasMore && total > 0 ? 'at least ' : ''}${amount(total, things)}${place.en}${has}${when.en}.${unknown.en}${cut.en}`,
    ko: `${place.ko}${conditions.ko}${particle(things.ko, '은', '는')} ${when.ko}${koreanTotal(total, looked.hasMore)}.${unknown.ko}${cut.ko}`,
  };
}

export function koreanTotal(total: number, hasMore = false): string {
  return total === 0 ? '없습니다' : `${formatCount(total)}개${hasMore ? ' 이상' : ''}입니다`;
}

/** "Status paused and no DMARC record". The Korean goes before a noun. Both are empty without conditions. */
export function sayConditions({ fields }: Resource, conditions: Condition[] = []): Phrase {
  const en = conditions.map((condition) => sayCondition(condition, fields[condition.field], 'en')).join(' and ');
  return { en: en.replaceAll(/ (?=(?:last|next) \d)/g, ' in the '), ko: describing(conditions, fields) };
}

export function sayUnknown(count: number, { one, many, ko }: Nouns): Phrase {
  if (count === 0) return { en: '', ko: '' };
  return {
    en: ` ${counted(count, one, many)} could not be checked.`,
    ko: ` ${ko} ${formatCount(count)}개는 확인하지 못했습니다.`,
  };
}
