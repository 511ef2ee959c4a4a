// Notes under an answer which say that a result is empty or cut.
import { clipBetweenValues, formatWindow, type Phrase, type Window } from '#libs/base';
import type { InstanceClient } from './client.ts';

const MAX_QUOTE_CHARS = 120;

/** What a function that lists names returns. */
export interface ValueList {
  values: string[];
  truncated: boolean;
}

/**
 * Notes that a query found nothing, and says where it looked. A wrong window, tenant or name would otherwise look
 * exactly like "nothing happened".
 */
export function noteEmpty(
  { run, title, tenant }: InstanceClient & { tenant?: string },
  query: string,
  window?: Window,
): void {
  const quote = clipBetweenValues(query, MAX_QUOTE_CHARS);
  const where = (label: string): string =>
    [window && formatWindow(window, run.timezone), tenant && `${label} ${tenant}`]
      .flatMap((part) => (part ? ` · ${part}` : []))
      .join('');
  run.notice({
    en: `${title} has no match for ${quote}${where('tenant')}`,
    ko: `${title}에 일치하는 결과가 없습니다: ${quote}${where('테넌트')}`,
  });
}

/** Notes that a result was cut, and marks it incomplete. `kept` says what is left, such as "the newest 100 lines". */
export function noteCut({ run, title }: InstanceClient, query: string, kept: Phrase): void {
  const quote = clipBetweenValues(query, MAX_QUOTE_CHARS);
  run.incomplete({
    en: `${title} has more for ${quote}. The result holds only ${kept.en}, and says nothing about the rest. Narrow the query.`,
    ko: `${title}에 결과가 더 있습니다: ${quote}. ${kept.ko}만 포함되어 나머지는 알 수 없습니다. 조건을 좁혀 주세요.`,
  });
}

/**
 * Keeps the first `max` items, and adds a note if there were more. Callers ask the server for `max + 1` items, so that
 * exactly `max` items are not mistaken for a cut result.
 */
export function capItems<Item>(
  client: InstanceClient,
  query: string,
  items: Item[],
  max: number,
  noun: Phrase,
): { items: Item[]; truncated: boolean } {
  const truncated = items.length > max;
  if (truncated) noteCut(client, query, { en: `${max} of the ${noun.en}`, ko: `${noun.ko} ${max}개` });
  return { items: items.slice(0, max), truncated };
}
