import { z } from 'zod';
import { counted, OpsError } from '#libs/base';
import { limit, takes, type Visit } from '#libs/sources/kit';
import type { Use } from '../catalog/citation.ts';
import { readPage, rootOf } from './folder.ts';
import type { Matches } from './search-index.ts';
import { excerptOf, type Page } from './page.ts';

const MAX_HITS = 20;
const MAX_SKIPPED_NAMED = 3;

const Words = z.string().trim().min(1).max(1_000);
const SearchOptions = z.strictObject({ limit: limit(3, MAX_HITS) });
const PageId = z
  .string()
  .trim()
  .max(1_000)
  .overwrite((id) => id.replace(/^\.\//, ''));

export interface Hit extends Pick<Page, 'id' | 'title'> {
  excerpt: string;
}

/** The `docs` global of a program. */
export type DocsApi = {
  search: (...args: unknown[]) => Promise<{ pages: Hit[] }>;
  fetch: (...args: unknown[]) => Promise<Omit<Page, 'tags'>>;
};

export function openApi(
  visit: Visit,
  directory: string,
  find: (words: string, limit: number) => Promise<Matches>,
): DocsApi {
  /** Each page passes the gate by itself, which is the record that an answer cites. */
  const read = (use: Use, id: string): Promise<Page> =>
    visit.send(`${use} ${id}`, async () => readPage(await rootOf(directory), id));

  async function hitOf({ id, terms }: Matches['pages'][number]): Promise<Hit[]> {
    try {
      const page = await read('excerpt', id);
      return [{ id, title: page.title, excerpt: excerptOf(page, terms) }];
    } catch (error) {
      // It was removed a moment ago.
      if (error instanceof OpsError && error.code === 'page_missing') return [];
      throw error;
    }
  }

  return {
    search: takes('docs.search', [Words, SearchOptions], async (words, options) => {
      const { pages, skipped } = await visit.send(`search ${JSON.stringify(words)}`, () => find(words, options.limit));
      if (skipped.length > 0) {
        const some = skipped.slice(0, MAX_SKIPPED_NAMED).join(', ') + (skipped.length > MAX_SKIPPED_NAMED ? ', …' : '');
        visit.run.incomplete({
          en: `The search left out ${counted(skipped.length, 'page')} (too large, not UTF-8, unreadable, or linked from outside the folder): ${some}`,
          ko: `문서 ${skipped.length}개는 검색하지 못했습니다(너무 크거나, UTF-8이 아니거나, 읽을 수 없거나, 폴더 밖을 가리키는 링크): ${some}`,
        });
      }
      return { pages: (await Promise.all(pages.map(hitOf))).flat() };
    }),
    fetch: takes('docs.fetch', [PageId, z.strictObject({})], async (id) => {
      const { title, text } = await read('fetch', id);
      return { id, title, text };
    }),
  };
}
