import { z } from 'zod';
import { counted, OpsError } from '#libs/base';
import { defineFunction, limitOption, type InstanceClient } from '#libs/sources/kit';
import type { DocsApi, Hit } from '../catalog/api.ts';
import type { PageUse } from '../catalog/citation.ts';
import { readPage, resolveRoot } from './folder.ts';
import type { Matches } from './search-index.ts';
import { isAbout } from './match.ts';
import { excerptAround, type Page } from './page.ts';

const MAX_HITS = 20;
const MAX_SKIPPED_NAMED = 3;

const Words = z.string().trim().min(1).max(1_000);
const SearchOptions = z.strictObject({ limit: limitOption(3, MAX_HITS) });
const PageId = z
  .string()
  .trim()
  .max(1_000)
  .overwrite((id) => id.replace(/^\.\//, ''));

export function openApi(
  client: InstanceClient,
  directory: string,
  find: (words: string, limit: number) => Promise<Matches>,
): DocsApi {
  /** Reads each page in a separate call, because an answer's citations are made from the gate's record of calls. */
  const read = (use: PageUse, id: string): Promise<Page> =>
    client.send(`${use} ${id}`, async () => readPage(await resolveRoot(directory), id));

  async function readHit({ id, terms }: Matches['pages'][number]): Promise<Hit[]> {
    try {
      const page = await read('excerpt', id);
      return [{ id, title: page.title, excerpt: excerptAround(page, terms) }];
    } catch (error) {
      // The page was removed after it was indexed.
      if (error instanceof OpsError && error.code === 'page_missing') return [];
      throw error;
    }
  }

  async function firstAbout(phrases: string[]): Promise<Page | undefined> {
    const root = await resolveRoot(directory);
    for (const phrase of phrases) {
      for (const { id } of (await find(phrase, MAX_HITS)).pages) {
        const page = await readPage(root, id);
        if (isAbout(page, phrase)) return page;
      }
    }
    return undefined;
  }

  return {
    search: defineFunction('docs.search', [Words, SearchOptions], async (words, options) => {
      const { pages, skipped } = await client.send(`search ${JSON.stringify(words)}`, () => find(words, options.limit));
      if (skipped.length > 0) {
        const some = skipped.slice(0, MAX_SKIPPED_NAMED).join(', ') + (skipped.length > MAX_SKIPPED_NAMED ? ', …' : '');
        client.run.incomplete({
          en: `The search left out ${counted(skipped.length, 'page')} (too large, not UTF-8, unreadable, or linked from outside the folder): ${some}`,
          ko: `문서 ${skipped.length}개는 검색하지 못했습니다(너무 크거나, UTF-8이 아니거나, 읽을 수 없거나, 폴더 밖을 가리키는 링크): ${some}`,
        });
      }
      return { pages: (await Promise.all(pages.map(readHit))).flat() };
    }),
    fetch: defineFunction('docs.fetch', [PageId, z.strictObject({})], async (id) => {
      const { title, text } = await read('fetch', id);
      return { id, title, text };
    }),
    match: defineFunction('docs.match', [Words, z.strictObject({})], async (words) => {
      const page = await client.send(`match ${JSON.stringify(words)}`, () => firstAbout(words.split(',')));
      return { page: page ? { id: page.id, title: page.title, ...(page.url && { url: page.url }) } : null };
    }),
  };
}
