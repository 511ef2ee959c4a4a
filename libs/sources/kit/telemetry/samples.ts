import { z } from 'zod';
import { isoFromSeconds } from '../instants.ts';
import { Labels, replySchema } from './reply.ts';

/**
 * JSON has no NaN or infinity, and `null` would count as zero in a program's arithmetic.
 * These strings compare and multiply as the numbers that they name.
 */
export type Value = number | 'NaN' | 'Infinity' | '-Infinity';

export interface Point {
  at: string;
  value: Value;
}

const Sample = z.tuple([z.number(), z.string()]);
export type Sample = z.infer<typeof Sample>;

/** A series of native histograms has neither `value` nor `values`. */
const Series = z.object({ metric: Labels, value: Sample.optional(), values: z.array(Sample).optional() });

export const MetricReply = replySchema(
  z.discriminatedUnion('resultType', [
    z.object({ resultType: z.enum(['vector', 'matrix']), result: z.array(Series) }),
    z.object({ resultType: z.literal('scalar'), result: Sample }),
    z.object({ resultType: z.enum(['string', 'streams']) }),
  ]),
);

export function sampleValue([, text]: Sample): Value {
  if (text === '+Inf') return 'Infinity';
  if (text === '-Inf') return '-Infinity';
  return Number.isFinite(Number(text)) ? Number(text) : 'NaN';
}

export function toPoint(sample: Sample): Point {
  return { at: isoFromSeconds(sample[0]), value: sampleValue(sample) };
}
