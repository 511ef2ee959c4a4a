// `opsgate ask` and `opsgate run`: send a question, a form or a program to the running system, and print the reply.
import { createReadStream } from 'node:fs';
import { messageOf, OpsError, parseJson, readBounded, withoutControls } from '#libs/base';
import type { Environment } from '#libs/config';
import { fileTooLarge, MAX_FILE_BYTES } from '#libs/messages';
import type { Result } from '#libs/replies';
import { connectClient } from '../client.ts';

/** Room for the longest program allowed, even if each of its characters takes four bytes. */
const MAX_PROGRAM_BYTES = 400_000;

export interface AskOptions {
  json?: boolean;
  conversation?: string;
  timezone?: string;
}

export async function ask(
  env: Environment,
  input: { text: string; file?: string | undefined } | { form: unknown } | { code: string },
  options: AskOptions,
): Promise<void> {
  const { conversation, timezone } = options;
  printResult(await connectClient(env).settle('/requests', { ...input, conversation, timezone }), options);
}

export async function askForm(env: Environment, json: string, options: AskOptions): Promise<void> {
  const form = parseJson(json);
  if (form === undefined)
    throw new OpsError(`--form takes JSON, such as '{"of":"traffic"}'.`, { code: 'form_invalid' });
  await ask(env, { form }, options);
}

/** Reads a file to send with a question. */
export const readInput = (file: string): Promise<string> => readFile(file, MAX_FILE_BYTES, fileTooLarge);

export async function run(env: Environment, file: string, options: AskOptions): Promise<void> {
  const tooLarge = (): Error => new Error('It is larger than 400 kB, and a program has at most 100,000 characters.');
  await ask(env, { code: await readFile(file, MAX_PROGRAM_BYTES, tooLarge) }, options);
}

async function readFile(file: string, maxBytes: number, tooLarge: () => Error): Promise<string> {
  const source = file === '-' ? process.stdin : createReadStream(file);
  const bytes = await readBounded(source, maxBytes, tooLarge).catch((cause: unknown) => {
    throw new OpsError(`Cannot read ${file}: ${messageOf(cause)}`, { code: 'file_unreadable', cause });
  });
  return new TextDecoder().decode(bytes);
}

/** Exits with 1 unless the answer is complete, so that a script can trust an exit code of 0. */
export function printResult(result: Result, { json }: Pick<AskOptions, 'json'>): void {
  const exported = result.file?.content ?? result.csv;
  if (json) console.log(JSON.stringify(result, undefined, 2));
  else if (exported === undefined) console.log(result.text);
  else printExport(exported, result.text);
  if (!result.evidence.complete) process.exitCode = 1;
}

/** The note goes to standard error, so that standard output can be redirected to a file. */
function printExport(content: string, note: string): void {
  console.error(note);
  process.stdout.write(process.stdout.isTTY ? withoutControls(content) : content);
}
