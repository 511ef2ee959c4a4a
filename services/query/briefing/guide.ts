import { writableSources } from '#libs/changes';
import type { Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import type { Catalog } from '#libs/sources/kit';
import { createMatcher, type Matcher } from '#libs/understanding';
import type { RequestContext } from '../context/context.ts';
import { briefing } from './briefing.ts';
import { FOR_CALLER } from './instructions.ts';
import { localKnowledge, type KnowledgeDeps } from './local-knowledge.ts';

const MAX_TASK_CHARS = 500;

export type GuideDeps = KnowledgeDeps & Pick<Service, 'redis'>;

let matcher: Matcher | undefined;

/** Builds the guide for an agent that writes its own program. It covers only the sources that the agent is granted. */
export async function buildGuide(deps: GuideDeps, context: RequestContext, given: string): Promise<string> {
  const text = given.slice(0, MAX_TASK_CHARS);
  const sources = context.access.granted.map(({ catalog }) => catalog);
  matcher ??= createMatcher(catalogs, []);
  const topics = [...matcher(text).topics, ...topicsNamed(text, sources)];

  const [local, writable] = await Promise.all([
    // Personal data is not replaced with tokens here. The guide is returned as a program's result, and the code that
    // shows a result to a model does that replacement.
    localKnowledge(deps, context, { question: text, topics }, { tokenize: (words) => words }),
    writableSources(deps.redis),
  ]);
  const policy = writable?.length === 0 ? undefined : deps.policy;
  const index = sources.map((source) => `${source.name} (${topicsOf(source).join(', ')})`).join('; ');
  return [
    briefing(FOR_CALLER, sources, topics, policy, { ...local, examples: [] }),
    `Your sources and their topics: ${index || 'none'}. Search for one of these words to read about it.`,
  ].join('\n\n');
}

const topicsOf = ({ knowledge }: Catalog): string[] => Object.keys(knowledge.sheets);

/**
 * Finds the topics that a text names. A source's name selects all its topics, unless the text also names one of them.
 */
function topicsNamed(text: string, sources: Catalog[]): string[] {
  const words = new Set(text.toLowerCase().match(/[a-z\d]+/g));
  return sources.flatMap((source) => {
    const named = topicsOf(source).filter((topic) => words.has(topic.toLowerCase()));
    return named.length === 0 && words.has(source.name) ? topicsOf(source) : named;
  });
}
