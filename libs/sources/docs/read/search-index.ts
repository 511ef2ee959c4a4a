import MiniSearch from 'minisearch';
import pMap from 'p-map';
import { OpsError } from '#libs/base';
import { FILES_AT_ONCE, listPages, readPage, resolveRoot } from './folder.ts';
import type { Page } from './page.ts';
import { searchTerms } from './terms.ts';

/** A search lists the folder again if the last listing is older than this. */
const FRESH_MS = 2_000;
/** A page that scores below this fraction of the best score is dropped, because it shares a word only by chance. */
const MIN_SHARE = 0.25;
/** Words that may match with one wrong letter. Short words, codes and numbers must be exact. */
const MISSPELLABLE = /^[a-z]{6,}$/;

export interface Matches {
  /** The matching pages, best first, each with the terms that it matched. */
  pages: { id: string; terms: string[] }[];
  /** The pages that could not be searched. */
  skipped: string[];
}

/**
 * Returns the search function for one folder. The index is built at the first search, and later rereads only the pages
 * that changed. It does not store the pages' text.
 */
export function openSearchIndex(directory: string, now = Date.now): (words: string, limit: number) => Promise<Matches> {
  const index = new MiniSearch<Page>({
    fields: ['id', 'title', 'tags', 'text'],
    tokenize: searchTerms,
    processTerm: (term) => term,
    searchOptions: {
      boost: { title: 2, tags: 2 },
      tokenize: (words) => [...new Set(searchTerms(words))],
      fuzzy: (term) => MISSPELLABLE.test(term) && 1,
    },
  });
  const stamps = new Map<string, string>();
  const skipped = new Set<string>();
  let checkedAt = -Infinity;
  let refreshing: Promise<void> | undefined;

  async function add(root: string, id: string, stamp: string): Promise<void> {
    try {
      index.add(await readPage(root, id));
    } catch (error) {
      if (!(error instanceof OpsError)) throw error;
      skipped.add(id);
    }
    stamps.set(id, stamp);
  }

  async function refresh(): Promise<void> {
    const root = await resolveRoot(directory);
    const found = await listPages(root);
    const stale = [...stamps.keys()].filter((id) => stamps.get(id) !== found.get(id));
    index.discardAll(stale.filter((id) => !skipped.delete(id)));
    for (const id of stale) stamps.delete(id);
    const fresh = [...found].filter(([id]) => !stamps.has(id));
    await pMap(fresh, ([id, stamp]) => add(root, id, stamp), { concurrency: FILES_AT_ONCE, stopOnError: false });
    checkedAt = now();
  }

  return async (words, limit) => {
    if (now() - checkedAt > FRESH_MS) await (refreshing ??= refresh().finally(() => (refreshing = undefined)));
    const ranked = index.search(words).sort((a, b) => b.score - a.score || (a.id < b.id ? -1 : 1));
    const near = ranked.slice(0, limit).filter(({ score }) => score >= (ranked[0]?.score ?? 0) * MIN_SHARE);
    return { pages: near.map(({ id, terms }) => ({ id: String(id), terms })), skipped: [...skipped].sort() };
  };
}
