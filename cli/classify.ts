import { createInterface } from 'node:readline';
import { z } from 'zod';
import type { Environment } from '#libs/config';
import { catalogs } from '#libs/connectors';
import { createMatcher } from '#libs/matcher';
import { MAX_TEXT_CHARS } from '#libs/messages';
import { readTeam } from '#libs/team';

const Line = z.object({ text: z.string().max(MAX_TEXT_CHARS) });

function textOf(line: string): string | undefined {
  try {
    return Line.parse(JSON.parse(line)).text;
  } catch {
    return undefined;
  }
}

/** A bad line still gets a line of output, so that the two stay in step. */
export async function classify(env: Environment): Promise<void> {
  const matcher = createMatcher(catalogs, readTeam(env).recipes);
  let number = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    number += 1;
    if (line.trim() === '') continue;
    const text = textOf(line.trim());
    if (text === undefined) {
      console.error(`Line ${number}: expected {"text": "..."} with at most ${MAX_TEXT_CHARS} characters.`);
      process.exitCode = 1;
    }
    const ruling = text === undefined ? undefined : matcher(text);
    const { intent = 'unsure', recipe } = ruling ?? {};
    console.log(JSON.stringify({ intent, recipe: recipe?.name ?? null, params: recipe?.params ?? {} }));
  }
}
