// `node evals/runbooks.ts`. Scores the runbook search on the demo's pages.
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { openSearchIndex } from '../libs/sources/docs/read/search-index.ts';
import labelled from './runbooks.json' with { type: 'json' };

/** The search queries. A model labelled each query with the one page that answers it. */
const QUERIES = z.array(z.tuple([z.string(), z.string()])).parse(labelled);

/** The rank of each query's page among the first three results, or zero if it is not among them. */
export function rankRunbooks(spell = (query: string) => query): Promise<{ query: string; rank: number }[]> {
  const find = openSearchIndex(fileURLToPath(new URL('../demo/runbooks', import.meta.url)));
  return Promise.all(
    QUERIES.map(async ([query, page]) => {
      const { pages } = await find(spell(query), 3);
      return { query, rank: pages.findIndex(({ id }) => id === page) + 1 };
    }),
  );
}

export const withoutKoreanSpaces = (query: string): string => query.replaceAll(/(?<=[가-힣]) | (?=[가-힣])/g, '');

if (import.meta.main) {
  for (const [label, spell] of [['as written'], ['Korean without spaces', withoutKoreanSpaces]] as const) {
    const ranks = await rankRunbooks(spell);
    const [first, missed] = [ranks.filter(({ rank }) => rank === 1), ranks.filter(({ rank }) => rank === 0)];
    console.log(`${label}: ${ranks.length - missed.length} of ${ranks.length} in the top 3, ${first.length} first`);
    for (const { query } of missed) console.log(`  missed: ${query}`);
  }
}
