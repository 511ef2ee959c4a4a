import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import type { Environment } from '#libs/config';
import { messageOf, OpsError } from '#libs/errors';
import type { Result } from '#libs/result';
import { connectClient } from './client.ts';

/** Enough to go past the limit on a program, which the server then states. */
const MAX_READ_BYTES = 400_000;

export interface AskOptions {
  json?: boolean;
  conversation?: string;
  timezone?: string;
}

export async function ask(
  env: Environment,
  input: { text: string } | { code: string },
  options: AskOptions,
): Promise<void> {
  const { conversation, timezone } = options;
  report(await connectClient(env).settle('/requests', { ...input, conversation, timezone }), options);
}

export async function run(env: Environment, file: string, options: AskOptions): Promise<void> {
  const source = file === '-' ? process.stdin : createReadStream(file, { end: MAX_READ_BYTES });
  const code = await text(source).catch((cause: unknown) => {
    throw new OpsError(`Cannot read ${file}: ${messageOf(cause)}`, { code: 'file_unreadable', cause });
  });
  await ask(env, { code }, options);
}

/** A script can trust an exit code of 0: the answer is whole. */
export function report(result: Result, { json }: Pick<AskOptions, 'json'>): void {
  console.log(json ? JSON.stringify(result, undefined, 2) : result.text);
  if (!result.evidence.complete) process.exitCode = 1;
}
