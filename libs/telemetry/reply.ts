import { z } from 'zod';
import { clipBetweenValues } from '#libs/language';
import type { Visit } from '#libs/reader';

const MAX_WARNINGS = 5;
const MAX_WARNING_CHARS = 300;

export const Labels = z.record(z.string(), z.string());
export type Labels = z.infer<typeof Labels>;

interface Reply<Data> {
  data: Data;
  warnings?: string[] | null;
  infos?: string[] | null;
}

/** The envelope that Prometheus and Loki share. */
export function replyOf<Data>(data: z.ZodType<Data>): z.ZodType<Reply<Data>> {
  const notes = z.array(z.string()).nullish();
  return z.object({ status: z.literal('success'), data, warnings: notes, infos: notes });
}

/** Returns whether data may be missing: a warning is how a server reports a cut, or a store that did not answer. */
export function passWarnings({ run, title }: Visit, { warnings, infos }: Omit<Reply<unknown>, 'data'>): boolean {
  for (const [notes, tell] of [
    [warnings, 'incomplete'],
    [infos, 'notice'],
  ] as const) {
    for (const note of notes?.slice(0, MAX_WARNINGS) ?? []) {
      const text = clipBetweenValues(note, MAX_WARNING_CHARS);
      run[tell]({ en: `${title} warns: ${text}`, ko: `${title} 경고: ${text}` });
    }
  }
  return Boolean(warnings?.length);
}
