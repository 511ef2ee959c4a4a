import { z } from 'zod';
import { clipBetweenValues } from '#libs/base';
import type { InstanceClient } from '../reader/client.ts';

const MAX_WARNINGS = 5;
const MAX_WARNING_CHARS = 300;

export const Labels = z.record(z.string(), z.string());
export type Labels = z.infer<typeof Labels>;

interface Reply<Data> {
  data: Data;
  warnings?: string[] | null;
  infos?: string[] | null;
  /** How a VictoriaMetrics cluster says that some of its storage nodes did not answer. */
  isPartial?: boolean | null;
}

/** The envelope that Prometheus and Loki share. */
export function replySchema<Data>(data: z.ZodType<Data>): z.ZodType<Reply<Data>> {
  const notes = z.array(z.string()).nullish();
  return z.object({
    status: z.literal('success'),
    data,
    warnings: notes,
    infos: notes,
    isPartial: z.boolean().nullish(),
  });
}

/**
 * Prints the server's warnings under the answer, and returns whether data may be missing. A warning is how a server
 * reports that it cut the result, or that one of its stores did not answer.
 */
export function reportWarnings(
  { run, title }: InstanceClient,
  { warnings, infos, isPartial }: Omit<Reply<unknown>, 'data'>,
): boolean {
  for (const [notes, tell] of [
    [warnings, 'incomplete'],
    [infos, 'notice'],
  ] as const) {
    for (const note of notes?.slice(0, MAX_WARNINGS) ?? []) {
      const text = clipBetweenValues(note, MAX_WARNING_CHARS);
      run[tell]({ en: `${title} warns: ${text}`, ko: `${title} 경고: ${text}` });
    }
  }
  if (isPartial) {
    run.incomplete({
      en: `${title} answered from only a part of its data, so series, values or counts may be missing.`,
      ko: `${title}이(가) 데이터 일부만으로 응답해 시계열, 값, 건수가 빠졌을 수 있습니다.`,
    });
  }
  return Boolean(isPartial || warnings?.length);
}
