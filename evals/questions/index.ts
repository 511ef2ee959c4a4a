// All the questions of the eval, tagged by subject, language and route so that they can be selected.
import { OpsError } from '#libs/base';
import { cache } from './cloudflare/cache.ts';
import { derived } from './cloudflare/derived.ts';
import { dns } from './cloudflare/dns.ts';
import { periods } from './cloudflare/periods.ts';
import { products } from './cloudflare/products.ts';
import { r2 } from './cloudflare/r2.ts';
import { security } from './cloudflare/security.ts';
import { traffic } from './cloudflare/traffic.ts';
import { zones } from './cloudflare/zones.ts';
import { diagnosis } from './game/diagnosis.ts';
import { statistics } from './game/statistics.ts';
import type { Question } from './question.ts';

export type Tagged = Omit<Question, 'tags'> & { tags: string[] };

const SUBJECTS = { dns, zones, traffic, periods, cache, security, r2, products, derived, diagnosis, statistics };

export const isAboutGame = ({ tags }: Tagged): boolean => tags.includes('diagnosis') || tags.includes('statistics');

export const isKorean = (text: string): boolean => /\p{Script=Hangul}/u.test(text);

export const questions: Tagged[] = Object.entries(SUBJECTS).flatMap(([subject, own]) =>
  own.map((question) => ({ ...question, tags: [subject, ...deriveTags(question)] })),
);

function deriveTags({ text, after, solution, tags = [] }: Question): string[] {
  const tuning = solution !== undefined && !tags.includes('held-out');
  return [
    isKorean(text) ? 'ko' : 'en',
    solution === undefined ? 'recipe' : 'model',
    ...tags,
    ...(after === undefined ? [] : ['follow-up']),
    ...(tuning ? ['tuning'] : []),
  ];
}

/** Returns the questions that have any of these ids or tags. With no filters, it returns every question. */
export function selectQuestions(filters: string[]): Tagged[] {
  const wanted = filters.flatMap((filter) => filter.toLowerCase().match(/[^\s,]+/g) ?? []);
  const has = ({ id, tags }: Tagged, word: string): boolean => id === word || tags.includes(word);
  const unknown = wanted.find((word) => !questions.some((question) => has(question, word)));
  if (unknown !== undefined) {
    const tags = [...new Set(questions.flatMap((question) => question.tags))].sort().join(', ');
    throw new OpsError(`No question has the id or tag "${unknown}". The tags are ${tags}; --list shows the ids.`, {
      code: 'eval_filter',
    });
  }
  return questions.filter((question) => wanted.length === 0 || wanted.some((word) => has(question, word)));
}
