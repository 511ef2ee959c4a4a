// Reads the team directory: the notes and recipes that a team keeps in files.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { z } from 'zod';
import { fileFault, messageOf, Phrase, readText } from '#libs/base';
import { readYaml, type Environment } from '#libs/config';
import { MAX_CODE_CHARS } from '#libs/messages';
import { RecipeName, Param, teamName, valueSchema, type TeamRecipe } from './recipe.ts';

const DEFAULT_DIRECTORY = 'team';
/** The notes go into every prompt, so they are limited to about 2,000 tokens of English, or 2,700 letters of Korean. */
const MAX_NOTES_BYTES = 8_000;
const MAX_RECIPES = 500;

/** The notes and recipes with which a team extends opsgate without changing opsgate's code. */
export interface Team {
  /** The team's glossary, and its guidance on which source answers which questions. */
  notes: string;
  recipes: TeamRecipe[];
}

const placeholdersOf = (phrase: string): string[] => [...phrase.matchAll(/\{(\w*)\}/g)].map(([, name = '']) => name);

const RecipeFile = z
  .strictObject({
    version: z.coerce.number().pipe(z.literal(1)).default(1),
    name: RecipeName,
    description: z.union(
      [
        z
          .string()
          .trim()
          .min(1)
          .transform((text) => ({ en: text, ko: text })),
        Phrase,
      ],
      'Give a text, or {en, ko}',
    ),
    params: z.record(z.string().regex(/^[a-z]\w*$/i, 'Use letters, digits and underscores'), Param).default({}),
    phrases: z.array(z.string('Put a phrase that starts with { in quotes').trim().min(1).max(200)).max(50).default([]),
    returns: z.string().trim().max(500).default('{headline,…}'),
    program: z.string().min(1).max(MAX_CODE_CHARS),
  })
  .superRefine(
    ({ params, phrases }, context) => {
      const fault = (path: PropertyKey[], message: string): void => context.addIssue({ code: 'custom', path, message });
      for (const [index, phrase] of phrases.entries()) {
        const named = placeholdersOf(phrase);
        const unknown = named.find((name) => !Object.hasOwn(params, name));
        const missing = Object.keys(params).find(
          (name) => params[name]?.default === undefined && !named.includes(name),
        );
        if (unknown !== undefined) fault(['phrases', index], `{${unknown}} is not one of the params`);
        else if (missing) fault(['phrases', index], `The phrase lacks {${missing}}, which has no default`);
      }
      for (const [name, param] of Object.entries(params)) {
        if (param.default === undefined || valueSchema(param).safeParse(param.default).success) continue;
        fault(['params', name, 'default'], 'The default is not a valid value');
      }
    },
    { when: ({ issues }) => issues.length === 0 },
  );

/**
 * Reads the team directory and its subfolders. Markdown files are notes, and YAML files are recipes. An error in a file
 * is reported with its line number.
 */
export function readTeam({ OPSGATE_TEAM_DIR: given }: Environment): Team {
  const directory = given ?? DEFAULT_DIRECTORY;
  if (!existsSync(directory)) {
    if (given !== undefined) throw fileFault(`${given} does not exist. Check OPSGATE_TEAM_DIR.`);
    return { notes: '', recipes: [] };
  }
  const files = readdirSync(directory, { recursive: true, encoding: 'utf8' })
    .filter((path) => !/(^|[/\\])\./.test(path))
    .sort()
    .map((path) => join(directory, path));
  return {
    notes: readNotes(files.filter((file) => /\.md$/i.test(file))),
    recipes: readRecipes(files.filter((file) => /\.ya?ml$/i.test(file))),
  };
}

function readNotes(files: string[]): string {
  return files.reduce((before, file) => {
    const notes = `${before}\n\n${readText(file).trim()}`.trim();
    const bytes = Buffer.byteLength(notes);
    if (bytes <= MAX_NOTES_BYTES) return notes;
    throw fileFault(`${file}: with it the notes are ${bytes} bytes, and a prompt has room for ${MAX_NOTES_BYTES}.`);
  }, '');
}

function readRecipes(files: string[]): TeamRecipe[] {
  if (files.length > MAX_RECIPES)
    throw fileFault(`There are ${files.length} team recipes, and the limit is ${MAX_RECIPES}.`);
  const definedIn = new Map<string, string>();
  return files.map((file) => {
    const { value, lineOf } = readYaml(file, RecipeFile);
    const { name, description, params, phrases, returns, program } = value;
    const first = definedIn.get(name);
    if (first) throw fileFault(`${file}:${lineOf(['name'])}: name: ${first} already defines ${name}`);
    definedIn.set(name, file);
    checkSyntax(file, program, lineOf(['program']));
    return { name: teamName(name), summary: description, params, phrases, returns, program };
  });
}

/**
 * Checks a program's syntax by compiling it, without running it. `keyLine` is the line of the YAML key `program`. A
 * program of several lines starts on the next line.
 */
function checkSyntax(file: string, program: string, keyLine: number): void {
  try {
    new Script(`(async function () {${program}\n})`, { filename: 'program' });
  } catch (error) {
    const line = Number(/^program:(\d+)/.exec(error instanceof Error ? String(error.stack) : '')?.[1] ?? 1);
    const lines = program.trimEnd().split('\n').length;
    throw fileFault(
      `${file}:${program.includes('\n') ? keyLine + Math.min(line, lines) : keyLine}: program: ${messageOf(error)}`,
    );
  }
}
