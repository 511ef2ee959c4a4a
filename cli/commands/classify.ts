// `opsgate classify`: shows what the rules alone make of each message, with no model and no running system.
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { z } from 'zod';
import { OpsError } from '#libs/base';
import type { Environment } from '#libs/config';
import { HELP, MAX_TEXT_CHARS, type RecipeCall } from '#libs/messages';
import { catalogs } from '#libs/sources';
import { readTeam } from '#libs/team';
import {
  createCommandMatcher,
  createMatcher,
  createWatchReader,
  watchRecipe,
  type Classification,
} from '#libs/understanding';
import { allCommands, fileOrder, findPaste } from '../../services/ingest/operator.ts';

const MAX_LINE_BYTES = 1_000_000;

const Line = z.object({ text: z.string().max(MAX_TEXT_CHARS) });

function parseLine(line: string): string | undefined {
  try {
    return Line.parse(JSON.parse(line)).text;
  } catch {
    return undefined;
  }
}

/** Throws on a very long line, which `readline` would otherwise hold in memory however large it grew. */
async function* limitLineLength(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let bytes = 0;
  for await (const chunk of chunks) {
    const lineEnd = Math.max(chunk.lastIndexOf('\n'), chunk.lastIndexOf('\r'));
    bytes = lineEnd < 0 ? bytes + chunk.length : chunk.length - lineEnd;
    if (bytes > MAX_LINE_BYTES) {
      throw new OpsError('A line is larger than 1 MB. Give one {"text": "..."} a line.', { code: 'line_too_long' });
    }
    yield chunk;
  }
}

/** `recipe` is null unless the message would be served with no model. */
interface Ruling {
  intent: Classification['intent'];
  recipe: string | null;
  params: RecipeCall['params'];
}

/** Takes the steps that a request takes: ingest's commands, and then the classifier's rules. */
export function createClassifier(...words: Parameters<typeof createMatcher>): (text: string) => Ruling {
  const matchCommand = createCommandMatcher(allCommands(catalogs));
  const matcher = createMatcher(...words);
  const watchReader = createWatchReader(matcher, catalogs);
  return (text) => {
    const paste = findPaste(text);
    const order = paste && fileOrder(paste.words);
    if (order) return { intent: 'write', recipe: order.name, params: order.params };
    // Ingest itself answers a paste that comes with other words.
    if (paste) return { intent: 'other', recipe: 'file.unasked', params: {} };
    const { command, values = {} } = matchCommand(text) ?? {};
    const watch = watchReader.read(text);
    if (command && !command.isTentative?.(values) && !(watch && 'target' in watch))
      return { intent: command.intent, recipe: command.name, params: values };
    if (watch) {
      const recipe = watchRecipe(watch) ?? null;
      const { kind: _kind, ...params } = watch;
      return { intent: 'target' in watch ? 'write' : 'read', recipe, params: recipe ? params : {} };
    }
    const { intent, recipe, form, courtesy } = matcher(text);
    if (courtesy) return { intent, recipe: courtesy === 'thanks' ? 'thanks' : HELP.name, params: {} };
    if (recipe) return { intent, recipe: recipe.name, params: recipe.params };
    return { intent, recipe: form ? 'form' : null, params: form ?? {} };
  };
}

/** A bad line still gets a line of output, so that each output line matches its input line. */
export async function classify(env: Environment): Promise<void> {
  const rule = createClassifier(catalogs, readTeam(env).recipes);
  let number = 0;
  for await (const line of createInterface({
    input: Readable.from(limitLineLength(process.stdin)),
    crlfDelay: Infinity,
  })) {
    number += 1;
    if (line.trim() === '') continue;
    const text = parseLine(line.trim());
    if (text === undefined) {
      console.error(`Line ${number}: expected {"text": "..."} with at most ${MAX_TEXT_CHARS} characters.`);
      process.exitCode = 1;
    }
    const ruling: Ruling = text === undefined ? { intent: 'unsure', recipe: null, params: {} } : rule(text);
    console.log(JSON.stringify(ruling));
  }
}
