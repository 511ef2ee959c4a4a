import { z } from 'zod';
import type { Phrase } from '#libs/base';

const PREFIX = 'team.';
const MAX_VALUE_CHARS = 500;
const MAX_HOURS = 24 * 366;

export const RecipeName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z][a-z\d_]{0,39}$/, 'Use up to 40 lower-case letters, digits and underscores');

function isPattern(source: string): boolean {
  try {
    return new RegExp(source, 'u') instanceof RegExp;
  } catch {
    return false;
  }
}

/** A YAML scalar as a string. YAML reads 404 as a number and true as a boolean, so those are converted back. */
const Word = z
  .union(
    [z.string(), z.number(), z.boolean()],
    'Give a word or a number. Put it in quotes if it has a colon or starts with #',
  )
  .transform(String);

export const Param = z.discriminatedUnion(
  'type',
  [
    z.strictObject({
      type: z.literal('string'),
      /** A regular expression that must match the whole value. */
      pattern: z.string().refine(isPattern, 'Not a regular expression').optional(),
      case: z.enum(['upper', 'lower']).optional(),
      default: Word.optional(),
    }),
    z.strictObject({ type: z.literal('integer'), default: z.int().optional() }),
    z.strictObject({
      type: z.literal('enum'),
      values: z.array(Word).min(1),
      default: Word.optional(),
    }),
    z.strictObject({ type: z.literal('hours'), default: z.number().positive().max(MAX_HOURS).optional() }),
  ],
  { error: ({ code }) => (code === 'invalid_union' ? 'Use string, integer, enum or hours, in lower case' : undefined) },
);
export type Param = z.infer<typeof Param>;

/** A recipe that the team wrote or saved. Its program runs in the sandbox like any other program. */
export interface TeamRecipe {
  /** The recipe's full name, in the form `team.<name>`. */
  name: string;
  summary: Phrase;
  params: Record<string, Param>;
  phrases: string[];
  returns: string;
  program: string;
}

export const teamName = (name: string): string => PREFIX + name;
export const isTeamRecipe = (name: string): boolean => name.startsWith(PREFIX);

export function paramsSchema({ params }: TeamRecipe): z.ZodType<Record<string, unknown>> {
  const fields = Object.entries(params).map(([name, param]): [string, z.ZodType] => [
    name,
    param.default === undefined ? valueSchema(param) : valueSchema(param).default(param.default),
  ]);
  return z.strictObject(Object.fromEntries(fields));
}

export function valueSchema(param: Param): z.ZodType<string | number> {
  switch (param.type) {
    case 'integer':
      return z.int();
    case 'hours':
      return z.number().positive().max(MAX_HOURS);
    case 'enum':
      return z.enum(param.values);
    case 'string': {
      const text = z.string().trim().min(1).max(MAX_VALUE_CHARS, { abort: true });
      const cased = { upper: text.toUpperCase(), lower: text.toLowerCase(), kept: text }[param.case ?? 'kept'];
      return param.pattern ? cased.regex(new RegExp(`^(?:${param.pattern})$`, 'u')) : cased;
    }
  }
}
