// The parameters that the analytics recipes share, and the zones and period that they stand for.
import { z } from 'zod';
import { resolveWindow, windowParams, type Window } from '#libs/base';
import { MAX_TOP } from '#libs/messages';
import type { CloudflareApi } from '../api.ts';
import { resolveScope, scopeParams, type Coverage, type ZoneScope } from '../kit/scope.ts';

export const DEFAULT_TOP = 10;
export const topParam = { top: z.int().min(1).max(MAX_TOP).optional() };

const Operand = z.union([z.string().max(2048), z.number()]);
/** A caller's filter. It may have no condition on time, so the window shown is always the window that was counted. */
const Filter = z.record(
  z.string().regex(/^(?!date|AND$|OR$)\w{1,64}$/),
  z.union([Operand, z.array(Operand).min(1).max(1000)]),
  'A filter maps dimensions to values, such as {edgeResponseStatus_geq: 500}, and has no time, AND or OR.',
);

export const analyticsParams = { ...scopeParams, ...windowParams, filter: Filter.optional() };
export type AnalyticsParams = z.infer<z.ZodObject<typeof analyticsParams>>;

/** The zones and the period that an analytics question is about. */
export interface Question {
  scope: ZoneScope;
  window: Window;
}

/** The zones and the period that an analytics answer covers. */
export interface AnalyticsCoverage {
  scope: Coverage;
  window: Window;
}

/**
 * Resolves the zones and period of a question. A host name narrows the figures to that host, unless `rules` say
 * otherwise.
 */
export async function resolveQuestion(
  api: CloudflareApi,
  { filter, ...params }: AnalyticsParams,
  rules: Parameters<typeof resolveScope>[2] = { hosts: 'filter' },
): Promise<Question> {
  const window = resolveWindow(params, api.run);
  return { window, scope: { ...(await resolveScope(api, params, rules)), ...(filter && { filter }) } };
}
