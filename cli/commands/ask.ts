// `opsgate ask` and `opsgate run`: send a question, a form or a program to the running system, and print the reply.
import { createReadStream } from 'node:fs';
import { messageOf, OpsError, parseJson, readBounded, withoutControls } from '#libs/base';
import type { Environment } from '#libs/config';
import type { Result } from '#libs/replies';
import { connectClient } from '../client.ts';

/** Room for the longest program allowed, even if each of its characters takes four bytes. */
const MAX_READ_BYTES = 400_000;

export interface AskOptions {
  json?: boolean;
  conversation?: string;
  timezone?: string;
}

export async function ask(
  env: Environment,
  input: { text: string } | { form: unknown } | { code: string },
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

export async function run(env: Environment, file: string, options: AskOptions): Promise<void> {
  const source = file === '-' ? process.stdin : createReadStream(file);
  const tooLarge = (): Error => new Error('It is larger than 400 kB, and a program has at most 100,000 characters.');
  const bytes = await readBounded(source, MAX_READ_BYTES, tooLarge).catch((cause: unknown) => {
    throw new OpsError(`Cannot read ${file}: ${messageOf(cause)}`, { code: 'file_unreadable', cause });
  });
  await ask(env, { code: new TextDecoder().decode(bytes) }, options);
}

/** Exits with 1 unless the answer is complete, so that a script can trust an exit code of 0. */
export function printResult(result: Result, { json }: Pick<AskOptions, 'json'>): void {
  if (json) console.log(JSON.stringify(result, undefined, 2));
  else if (result.csv === undefined) console.log(result.text);
  else printCsv(result.csv, result.text);
  if (!result.evidence.complete) process.exitCode = 1;
}

/** The note goes to standard error, so that standard output can be redirected to a file. */
function printCsv(csv: string, note: string): void {
  console.error(note);
  process.stdout.write(process.stdout.isTTY ? withoutControls(csv) : csv);
}
