import type { Phrase } from '#libs/base';

const MAX_CITED = 8;

/** How a page was used. The gate records each read with the summary `<use> <page id>`. */
export type PageUse = 'fetch' | 'excerpt';

const LABELS: [PageUse, Phrase][] = [
  ['fetch', { en: 'Pages read', ko: '참고한 문서' }],
  ['excerpt', { en: 'Pages seen in excerpt', ko: '발췌로 참고한 문서' }],
];

/**
 * Lists the pages that were used. They come from the gate's record of calls, so that a model can neither invent a
 * citation nor leave one out.
 */
export function cite(summaries: string[]): Phrase[] {
  const idsUsedFor = (use: PageUse): Set<string> =>
    new Set(summaries.flatMap((summary) => (summary.startsWith(`${use} `) ? summary.slice(use.length + 1) : [])));
  const used = { fetch: idsUsedFor('fetch'), excerpt: idsUsedFor('excerpt').difference(idsUsedFor('fetch')) };
  return LABELS.flatMap(([use, label]) => {
    const ids = [...used[use]];
    const list = ids.slice(0, MAX_CITED).join(', ') + (ids.length > MAX_CITED ? ` (+${ids.length - MAX_CITED})` : '');
    return ids.length === 0 ? [] : { en: `${label.en}: ${list}`, ko: `${label.ko}: ${list}` };
  });
}
