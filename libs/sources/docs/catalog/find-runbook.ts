import { z } from 'zod';
import { clipBetweenValues, type Locale } from '#libs/base';
import { buildTable, type Answer } from '#libs/messages';
import { defineRecipe, type AllInstances } from '#libs/sources/kit';
import type { DocsApi, Hit } from './api.ts';

const MAX_SHOWN_CHARS = 2_500;

interface Found {
  pages: Hit[];
  /** The text of the first page in `pages`. */
  text: string | null;
}

export const findRunbook = defineRecipe({
  name: 'runbooks.find',
  topics: ['runbooks'],
  summary: { en: 'The runbook or past ticket nearest to some words', ko: '검색어에 가장 가까운 런북이나 과거 티켓' },
  example: { en: 'runbook for "stuck room"', ko: '"방 멈춤" 런북 찾아줘' },
  returns: '{pages,text}',
  params: z.strictObject({
    words: z
      .string()
      .overwrite((words) => words.replace(/\?$/, ''))
      .min(1),
  }),
  async run(instances: AllInstances<DocsApi>, { words }): Promise<Found> {
    const folders = await instances.each(async (docs) => {
      const { pages } = await docs.search(words);
      return { pages, text: pages[0] ? (await docs.fetch(pages[0].id)).text : null };
    });
    const found = folders.filter(({ pages }) => pages.length > 0);
    return { pages: found.flatMap(({ pages }) => pages), text: found[0]?.text ?? null };
  },
  present,
});

function present(
  { pages: [best, ...others], text }: Found,
  { language }: Locale,
  { words }: { words: string },
): Answer {
  if (!best) {
    const none = {
      en: `No runbook or ticket has the words "${words}". Search matches words, so try others, or the other language.`,
      ko: `"${words}" 검색어가 들어 있는 런북이나 티켓이 없습니다. 단어로 검색하므로 다른 표현이나 영어로도 찾아보세요.`,
    };
    return { headline: none[language] };
  }
  const headline = {
    en: `The nearest page for "${words}": ${best.title} (${best.id})`,
    ko: `"${words}"에 가장 가까운 문서: ${best.title} (${best.id})`,
  };
  const table = buildTable(
    others,
    [
      [{ en: 'Also near', ko: '그 밖의 문서' }, ({ title }) => title],
      [{ en: 'Page', ko: '경로' }, ({ id }) => id],
    ],
    language,
  );
  return {
    headline: headline[language],
    paragraphs: text ? [clipBetweenValues(text, MAX_SHOWN_CHARS)] : [],
    tables: others.length > 0 ? [table] : [],
  };
}
