import { writableSources } from '#libs/changes';
import { catalogs } from '#libs/sources';
import type { Catalog } from '#libs/sources/kit';
import { createMatcher, type Matcher } from '#libs/understanding';
import { briefing } from '../briefing/briefing.ts';
import { localKnowledge } from '../briefing/local.ts';
import { FOR_CALLER } from '../briefing/rules.ts';
import type { Inquiry } from '../inquiry.ts';

const MAX_TASK_CHARS = 500;

let matcher: Matcher | undefined;

/** What a model would be told about a task, for a caller who writes the program itself. Only of granted sources. */
export async function guideTo(inquiry: Inquiry, given: string): Promise<string> {
  const { service, request, granted } = inquiry;
  const text = given.slice(0, MAX_TASK_CHARS);
  const sources = granted.map(({ catalog }) => catalog);
  matcher ??= createMatcher(catalogs, []);
  const topics = [...matcher(text).topics, ...topicsNamed(text, sources)];

  const [local, writable] = await Promise.all([
    // Whoever shows a program's result to a model tokenizes it, and can then restore those tokens.
    localKnowledge({ ...inquiry, topics, request: { ...request, input: { text } } }, { tokenize: (words) => words }),
    writableSources(service.redis),
  ]);
  const policy = writable?.length === 0 ? undefined : service.policy;
  const index = sources.map((source) => `${source.name} (${topicsOf(source).join(', ')})`).join('; ');
  return [
    briefing(FOR_CALLER, sources, topics, policy, { ...local, examples: [] }),
    `Your sources and their topics: ${index || 'none'}. Search for one of these words to read about it.`,
  ].join('\n\n');
}

const topicsOf = ({ knowledge }: Catalog): string[] => Object.keys(knowledge.sheets);

/** A source's name stands for all its topics, unless one of them is named too. */
function topicsNamed(text: string, sources: Catalog[]): string[] {
  const words = new Set(text.toLowerCase().match(/[a-z\d]+/g));
  return sources.flatMap((source) => {
    const named = topicsOf(source).filter((topic) => words.has(topic.toLowerCase()));
    return named.length === 0 && words.has(source.name) ? topicsOf(source) : named;
  });
}
