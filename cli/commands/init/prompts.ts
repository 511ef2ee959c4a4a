import * as clack from '@clack/prompts';
import type { z } from 'zod';
import { messageOf } from '#libs/base';
import type { Instructions } from './instructions.ts';

const INTERRUPTED = 130;

export interface Question<Value> {
  message: string;
  schema: z.ZodType<Value, string>;
  isSecret?: boolean;
  /** The text that is filled in at first, for the person to accept or edit. */
  initial?: string | undefined;
  /** Tells the person what a blank answer does. If this is unset, an answer is required. */
  ifBlank?: string | undefined;
  /** Throws if the value conflicts with the other answers. */
  verify?: (value: Value) => void;
}

/** Asks one question, and asks again if the answer is invalid. Returns undefined for a blank answer. */
export async function ask<Value>({
  message,
  schema,
  isSecret,
  initial,
  ifBlank,
  verify,
}: Question<Value>): Promise<Value | undefined> {
  function validate(typed = ''): string | undefined {
    if (ifBlank && typed.trim() === '') return undefined;
    const parsed = schema.safeParse(typed);
    if (!parsed.success) return `That ${parsed.error.issues[0]?.message}`;
    try {
      verify?.(parsed.data);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }
  const common = { message: ifBlank ? `${message} (Enter ${ifBlank})` : message, validate };
  const typed = answered(
    await (isSecret
      ? clack.password({ ...common, clearOnError: true })
      : clack.text({ ...common, ...(initial && { initialValue: initial }) })),
  );
  return typed?.trim() ? schema.parse(typed) : undefined;
}

export async function confirm(message: string, initialValue: boolean): Promise<boolean> {
  return answered(await clack.confirm({ message, initialValue }));
}

export async function choose<Value extends { label: string }>(
  message: string,
  values: Value[],
): Promise<Value | undefined> {
  const options = values.map(({ label }, value) => ({ label, value }));
  return values[answered(await clack.select({ message, options }))];
}

export function show({ lines, link }: Instructions): void {
  clack.log.message(lines);
  // The link is printed outside the prompt's frame, which would wrap it so that a terminal could not open it.
  console.log(`\n${link}\n`);
}

function answered<Value>(answer: Value): Exclude<Value, symbol> {
  if (!clack.isCancel(answer)) return answer as Exclude<Value, symbol>;
  clack.cancel('Stopped. The steps that you finished are saved.');
  process.exit(INTERRUPTED);
}
