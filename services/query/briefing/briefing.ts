import { changesOffered } from '#libs/changes';
import type { Policy } from '#libs/config';
import type { Catalog, Knowledge } from '#libs/sources/kit';
import type { Example } from '#libs/team';
import { recipeLine } from './recipe-search.ts';
import { FOR_MODEL, READ_ONLY, type Voice } from './rules.ts';

/** Leaves room under 6,000 tokens for the question. Prompt text runs at no fewer than three bytes a token. */
const MAX_BYTES = 17_000;
const MAX_EXAMPLE_BYTES = 3_000;

/** What one installation adds to the catalogs' own knowledge. */
export interface Local {
  /** By source: its tables, labels or keys. */
  descriptions?: Record<string, string | undefined>;
  /** The team's notes and the lines of its recipes. */
  team?: string[];
  examples?: Example[];
  /** For each source whose description is left out, the topic that brings it in. */
  withheld?: string[];
}

/** The sources that a question is about. With no topic that any of them knows, it could be about any. */
export function sourcesFor(catalogs: Catalog[], topics: string[]): Catalog[] {
  const named = catalogs.filter(({ knowledge }) => topics.some((topic) => Object.hasOwn(knowledge.sheets, topic)));
  const unplaceable = catalogs.filter(({ knowledge }) => Object.keys(knowledge.sheets).length === 0);
  return named.length > 0 ? [...named, ...unplaceable] : catalogs;
}

/** Stable text first. `policy` is given for a request that may ask for changes. */
export function systemPrompt(
  catalogs: Catalog[],
  topics: string[],
  policy?: Pick<Policy, 'actions'>,
  local: Local = {},
): string {
  return briefing(FOR_MODEL, catalogs, topics, policy, local);
}

export function briefing(
  voice: Voice,
  catalogs: Catalog[],
  topics: string[],
  policy: Pick<Policy, 'actions'> | undefined,
  local: Local,
): string {
  // Words that no vocabulary knows are most often the application's, so its sources are the last to be left out.
  const sources = sourcesFor(catalogs, topics).toSorted(
    (a, b) => Number(a.grantedByDefault) - Number(b.grantedByDefault),
  );
  const all = sources.flatMap(({ knowledge }) => Object.keys(knowledge.sheets));
  const asked = all.filter((topic) => topics.includes(topic));
  const wanted = asked.length > 0 ? asked : all;

  let prompt = compose(voice, catalogs, wanted, policy, local);
  while (Buffer.byteLength(prompt) > MAX_BYTES && wanted.length > 1) {
    wanted.pop();
    prompt = compose(voice, catalogs, wanted, policy, local);
  }
  return (
    prompt + exampleSection(local.examples ?? [], Math.min(MAX_EXAMPLE_BYTES, MAX_BYTES - Buffer.byteLength(prompt)))
  );
}

function compose(
  voice: Voice,
  catalogs: Catalog[],
  topics: string[],
  policy: Pick<Policy, 'actions'> | undefined,
  { descriptions = {}, team = [] }: Local,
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
      .map(recipeLine)
      .join('\n'),
  ]);

  const offered = (source: Catalog): string[] => (policy ? changesOffered(source, policy).map(({ en }) => en) : []);
  const writable = sources.flatMap((source) => (offered(source).length > 0 && source.changes) || []);
  const allowed = sources.flatMap(offered);
  const changing =
    allowed.length > 0
      ? [`${voice.changes} ${allowed.join('; ')}.`, ...writable.flatMap(({ knowledge }) => pages(knowledge))]
      : [READ_ONLY];

  const diagnosing = sources.some(({ grantedByDefault }) => !grantedByDefault) && voice.diagnosis;
  return [voice.rules, ...reading, ...changing, diagnosing, ...team, ...sources.map(({ name }) => descriptions[name])]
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
