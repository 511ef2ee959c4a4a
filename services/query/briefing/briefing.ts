// Assembles a system prompt: the fixed instructions, then what each source's catalog says about the question's topics,
// then knowledge about this installation. Topics are dropped from the end until the prompt fits in `MAX_BYTES`.
import { changesOffered } from '#libs/changes';
import type { Policy } from '#libs/config';
import { subjectsOf, type Catalog, type Knowledge } from '#libs/sources/kit';
import type { Example } from '#libs/team';
import { formsSection } from './forms.ts';
import { FOR_MODEL, READ_ONLY, type Instructions } from './instructions.ts';
import { recipeLine } from './recipe-search.ts';

/** Keeps the prompt and the question together under 6,000 tokens. Prompt text has at least three bytes per token. */
const MAX_BYTES = 17_000;
const MAX_EXAMPLE_BYTES = 3_000;

/** What one installation adds to the catalogs' own knowledge. */
export interface LocalKnowledge {
  /** A description of each source's tables, labels or keys, keyed by the source's name. */
  descriptions?: Record<string, string | undefined>;
  /** The team's notes, and a line that describes each of the team's recipes. */
  team?: string[];
  examples?: Example[];
  /** For each source whose description is left out, the topic that a model can ask for to get the description. */
  withheld?: string[];
}

/** Returns the sources that a question is about. If no source knows any of its topics, all sources are returned. */
export function sourcesFor(catalogs: Catalog[], topics: string[]): Catalog[] {
  const named = catalogs.filter(({ knowledge }) => topics.some((topic) => Object.hasOwn(knowledge.sheets, topic)));
  const withoutTopics = catalogs.filter(({ knowledge }) => Object.keys(knowledge.sheets).length === 0);
  return named.length > 0 ? [...named, ...withoutTopics] : catalogs;
}

/**
 * Builds a model's system prompt. Text that never changes comes first, so that providers can cache it. Pass `policy` if
 * the request may ask for changes.
 */
export function systemPrompt(
  catalogs: Catalog[],
  topics: string[],
  policy?: Pick<Policy, 'actions'>,
  local: LocalKnowledge = {},
): string {
  return briefing(FOR_MODEL, catalogs, topics, policy, local);
}

export function briefing(
  instructions: Instructions,
  catalogs: Catalog[],
  topics: string[],
  policy: Pick<Policy, 'actions'> | undefined,
  local: LocalKnowledge,
): string {
  // A question with unknown words is most often about the team's own application. The application's sources, which are
  // not granted by default, sort first so that they are dropped last.
  const sources = sourcesFor(catalogs, topics).toSorted(
    (a, b) => Number(a.grantedByDefault) - Number(b.grantedByDefault),
  );
  const all = sources.flatMap(({ knowledge }) => Object.keys(knowledge.sheets));
  const asked = all.filter((topic) => topics.includes(topic));
  const wanted = asked.length > 0 ? asked : all;

  let prompt = compose(instructions, catalogs, wanted, policy, local);
  while (Buffer.byteLength(prompt) > MAX_BYTES && wanted.length > 1) {
    wanted.pop();
    prompt = compose(instructions, catalogs, wanted, policy, local);
  }
  return (
    prompt + exampleSection(local.examples ?? [], Math.min(MAX_EXAMPLE_BYTES, MAX_BYTES - Buffer.byteLength(prompt)))
  );
}

function compose(
  instructions: Instructions,
  catalogs: Catalog[],
  topics: string[],
  policy: Pick<Policy, 'actions'> | undefined,
  { descriptions = {}, team = [] }: LocalKnowledge,
): string {
  const sources = sourcesFor(catalogs, topics);
  const pages = ({ common, sheets }: Knowledge): string[] => [
    common,
    ...Object.entries(sheets).flatMap(([topic, sheet]) => (topics.includes(topic) ? [sheet] : [])),
  ];
  const reading = sources.flatMap(({ knowledge, recipes }) => [
    ...pages(knowledge),
    recipes
      .filter((recipe) => recipe.topics.some((topic) => topics.includes(topic)))
      .filter(({ name }) => !knowledge.replacedByForms?.includes(name))
      .map(recipeLine)
      .join('\n'),
  ]);

  const offered = (source: Catalog): string[] => (policy ? changesOffered(source, policy).map(({ en }) => en) : []);
  const writable = sources.flatMap((source) => (offered(source).length > 0 && source.changes) || []);
  const allowed = sources.flatMap(offered);
  const changing =
    allowed.length > 0
      ? [`${instructions.changes} ${allowed.join('; ')}.`, ...writable.flatMap(({ knowledge }) => pages(knowledge))]
      : [READ_ONLY];

  const diagnosing = sources.some(({ grantedByDefault }) => !grantedByDefault) && instructions.diagnosis;
  return [
    instructions.rules,
    formsSection(subjectsOf(sources), topics, instructions.describesLists ?? false),
    ...reading,
    ...changing,
    diagnosing,
    ...team,
    ...sources.map(({ name }) => descriptions[name]),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function exampleSection(examples: Example[], maxBytes: number): string {
  const heading = '\n\nEarlier questions whose answers this team rated good, each with its first program:';
  let section = heading;
  for (const { question, program } of examples) {
    const longer = `${section}\n\n${JSON.stringify(question)}\n\`\`\`js\n${program}\n\`\`\``;
    if (Buffer.byteLength(longer) <= maxBytes) section = longer;
  }
  return section === heading ? '' : section;
}
