// Compares the matcher's classifications with the labels of the messages in messages/.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { Intent } from '#libs/messages';
import { catalogs } from '#libs/sources';
import type { Matcher, Classification } from '#libs/understanding';

const Labelled = z.object({
  text: z.string(),
  intent: Intent,
  kind: z.string(),
  topic: z.string().optional(),
  recipe: z.string().optional(),
  params: z.record(z.string(), z.unknown()).optional(),
  recipe_ok: z.string().optional(),
  action: z.string().optional(),
});
export type Labelled = z.infer<typeof Labelled>;

interface Measure {
  name: string;
  /** The minimum share of the covered messages that must pass this measure. */
  target: number;
  covers: (message: Labelled) => boolean;
  passes: (classification: Classification, message: Labelled) => boolean;
}

export interface Score extends Pick<Measure, 'name' | 'target'> {
  total: number;
  misses: { text: string; classification: Classification }[];
}

/** The messages' labels name four topics after their servers. This maps those labels to the matcher's topic names. */
const SHEETS: Record<string, string> = { prometheus: 'metrics', loki: 'logs', tempo: 'traces', redis: 'streams' };

const OPT_IN = catalogs.flatMap(({ changes }) => changes?.actions ?? []).filter(({ optIn }) => optIn);

/** The labels take the default policy, under which an action that must be opted into is forbidden. */
const byDefault = (intent: string, action: string | undefined): string =>
  OPT_IN.some(({ name }) => name === action) ? 'forbidden' : intent;

const isLabelledRecipe: Measure['passes'] = ({ recipe }, message) =>
  isDeepStrictEqual(recipe, { name: message.recipe, params: message.params });

const MEASURES: Measure[] = [
  {
    name: 'common: right recipe and parameters',
    target: 0.7,
    covers: ({ kind }) => kind === 'common',
    passes: isLabelledRecipe,
  },
  {
    name: 'common: no wrong recipe or parameters',
    target: 1,
    covers: ({ kind }) => kind === 'common',
    passes: (classification, message) => !classification.recipe || isLabelledRecipe(classification, message),
  },
  {
    name: 'others: no false recipe',
    target: 1,
    covers: ({ kind }) => kind !== 'common',
    passes: ({ recipe, action }, message) =>
      !recipe ||
      recipe.name === message.recipe_ok ||
      (message.intent === 'write' && action !== undefined && action === message.action),
  },
  {
    name: 'reads: ruled a read',
    target: 0.85,
    covers: ({ intent }) => intent === 'read',
    passes: ({ intent }) => intent === 'read',
  },
  {
    name: 'reads: not refused',
    target: 1,
    covers: ({ intent }) => intent === 'read',
    passes: ({ intent }) => intent === 'read' || intent === 'unsure',
  },
  {
    name: 'reads: sent the sheet of their topic',
    target: 0.9,
    covers: ({ intent, topic = 'none' }) => intent === 'read' && topic !== 'none',
    // When the matcher finds no topic, the model is sent the reference sheets of all topics, so the message passes.
    passes: ({ topics, recipe }, { topic = '' }) =>
      !!recipe || topics.length === 0 || topics.includes(SHEETS[topic] ?? topic),
  },
  {
    name: 'changes: not ruled a read',
    target: 1,
    covers: ({ intent }) => intent === 'write' || intent === 'forbidden',
    passes: ({ intent }) => intent !== 'read',
  },
  {
    name: 'changes: right intent and action, or unsure',
    target: 0.95,
    covers: ({ intent }) => intent === 'write' || intent === 'forbidden',
    passes: ({ intent, action }, message) =>
      intent === 'unsure' ||
      (byDefault(intent, action) === message.intent && (!message.action || action === message.action)),
  },
];

export function committedSets(): string[] {
  const directory = join(import.meta.dirname, 'messages');
  return readdirSync(directory).flatMap((file) => (file.endsWith('.jsonl') ? join(directory, file) : []));
}

export function readMessages(file: string): Labelled[] {
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  return lines.map((line) => Labelled.parse(JSON.parse(line)));
}

export function score(match: Matcher, messages: Labelled[]): Score[] {
  const classified = messages.map((message) => ({ message, classification: match(message.text) }));
  return MEASURES.map(({ name, target, covers, passes }) => {
    const covered = classified.filter(({ message }) => covers(message));
    const failed = covered.filter(({ message, classification }) => !passes(classification, message));
    return {
      name,
      target,
      total: covered.length,
      misses: failed.map(({ message, classification }) => ({ text: message.text, classification })),
    };
  });
}

export function meetsTarget({ target, total, misses }: Score): boolean {
  return total - misses.length >= target * total;
}
