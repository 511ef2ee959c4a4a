import { z } from 'zod';
import { OpsError, windowParams } from '#libs/base';
import { CONCEALED } from '#libs/privacy';

const MAX_EXPRESSION_CHARS = 4_000;

/**
 * A query in a server's own language. It may not contain a token for personal data. If the token were replaced by its
 * value, the query could return that value in a changed form, which would not be recognized and hidden again.
 */
export const QueryText = z
  .string()
  .trim()
  .min(1)
  .max(MAX_EXPRESSION_CHARS)
  .refine((text) => !text.match(CONCEALED), 'A [PII_…] token works in SQL only. Search by an id or a code instead');

/** The `limit` option of a function that lists things. */
export const limitOption = (fallback: number, max: number): z.ZodDefault<z.ZodInt> =>
  z.int().min(1).max(max).default(fallback);

/** The options that choose a window of time. Unknown keys are refused, because ignoring one gives a wrong answer. */
export const windowOptions = z.strictObject(windowParams);

/** Makes the error for a mistake in a call, which the program's author can correct. */
export function malformed(message: string): OpsError {
  return new OpsError(message, { code: 'call_malformed' });
}

/** A function that programs may call. Its arguments are untrusted JSON. */
export type ProgramFunction<Result> = (...args: unknown[]) => Promise<Result>;

/**
 * Wraps `read` so that each argument is checked against its own schema. The last argument is an object of options,
 * which may be left out.
 */
export function defineFunction<const Schemas extends [z.ZodType, ...z.ZodType[]], Result>(
  name: string,
  schemas: Schemas,
  read: (...args: { [At in keyof Schemas]: z.output<Schemas[At]> }) => Promise<Result>,
): ProgramFunction<Result> {
  const signature = z.tuple(schemas);
  const last = schemas.length - 1;
  return async (...args) => {
    const given = schemas.map((_, at) => args[at] ?? (at === last ? {} : undefined));
    const parsed = signature.safeParse([...given, ...args.slice(schemas.length)]);
    if (!parsed.success) throw malformed(`Bad arguments for ${name}: ${z.prettifyError(parsed.error)}`);
    return read(...(parsed.data as Parameters<typeof read>));
  };
}
