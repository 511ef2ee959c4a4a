import { requestText } from '#libs/messages';
import type { Tokenizer } from '#libs/privacy';
import { systemPrompt } from '../briefing/briefing.ts';
import { localKnowledge, type KnowledgeDeps } from '../briefing/local-knowledge.ts';
import type { RequestContext } from '../context/context.ts';

const NEED = /^\W*need\W*:(?<topics>[^\n]*)$/i;

export interface Prompt {
  system: string;
  /** The seed for the model call. It is the same for the same question, with the same examples, in the same minute. */
  seed: string;
  /** The topics that the asker may read about, and that the prompt leaves out. */
  omitted: string[];
}

export async function promptFor(
  deps: KnowledgeDeps,
  context: RequestContext,
  topics: string[],
  tokenizer: Tokenizer,
): Promise<Prompt> {
  const { request, access, classified } = context;
  const catalogs = access.granted.map(({ catalog }) => catalog);
  const local = await localKnowledge(deps, context, { question: requestText(request), topics }, tokenizer);
  const briefing = systemPrompt(catalogs, topics, classified.intent === 'write' ? deps.policy : undefined, local);

  const sheets = catalogs.flatMap(({ knowledge }) => Object.entries(knowledge.sheets));
  const unread = sheets.flatMap(([topic, sheet]) => (briefing.includes(sheet) ? [] : topic));
  const omitted = [...new Set([...unread, ...(local.withheld ?? [])])];
  const offer = `Not described here: ${omitted.join(', ')}. Only if you cannot answer without some of these, reply "Need: <those words>" and nothing else.`;
  const minute = request.asOf.slice(0, 'yyyy-mm-ddThh:mm'.length);
  return {
    system: omitted.length > 0 ? `${briefing}\n\n${offer}` : briefing,
    seed: [requestText(request), ...(local.examples ?? []).map(({ id }) => id), minute].join(),
    omitted,
  };
}

/**
 * Returns the omitted topics that a model asks for by replying "Need: <topics>", or undefined for any other reply. The
 * model may ask because the classifier can miss a topic.
 */
export function topicsNeeded(reply: string, { omitted }: Prompt): string[] | undefined {
  const words: string[] | undefined = NEED.exec(reply.trim())
    ?.groups?.topics?.toLowerCase()
    .split(/[^\w]+/);
  return words && omitted.filter((topic) => words.includes(topic));
}
