// A preset is a recipe that is a form underneath. It keeps its own parameters, and its own shape of data.
import type { z } from 'zod';
import type { Phrase } from '#libs/base';
import type { Answer, Form } from '#libs/messages';
import { measureRows, parseParams, presentMeasure, type Measured, type Recipe } from '#libs/sources/kit';
import { resolveQuestion, type AnalyticsParams } from '../analytics/question.ts';
import type { CloudflareApi } from '../api.ts';
import type { CloudflareDataset } from '../forms/datasets/declaration.ts';
import { measureQuestion } from '../forms/measure/index.ts';
import { periodFrom } from '../kit/period.ts';
import { scopeOf } from '../kit/scope.ts';
import { subjectName } from '../kit/wording.ts';

type Parts = Omit<Form, 'of' | 'window'>;
type Reading = Awaited<ReturnType<typeof measureQuestion>>;

interface Definition<Params, Data> {
  name: string;
  topics: string[];
  summary: Phrase;
  example: Phrase;
  returns: string;
  params: z.ZodType<Params>;
  dataset: CloudflareDataset;
  rules?: Parameters<typeof resolveQuestion>[2];
  form(params: Params): Parts;
  /** Set if the data needs every group, and not only those that are shown. */
  readsAll?: true;
  data(reading: Reading, params: Params): Data;
  facts?(data: Data): NonNullable<Answer['facts']>;
}

export function definePreset<Params extends AnalyticsParams, Data>(
  definition: Definition<Params, Data>,
): Recipe<CloudflareApi> {
  const { name, topics, summary, example, returns, dataset, rules, readsAll } = definition;
  return {
    name,
    topics,
    summary,
    example,
    returns,
    params: definition.params,
    form: (params: Params) => presetForm({ of: dataset.name, ...definition.form(params) }, params),
    async answer(api, given, locale) {
      const params = parseParams(definition, given);
      const form = definition.form(params);
      const question = await resolveQuestion(api, params, rules);
      const reading = await measureQuestion(api, dataset, readsAll ? { ...form, top: Infinity } : form, question);
      const data = definition.data(reading, params);
      const shown = { ...reading, ...(reading.groups && { groups: reading.groups.slice(0, form.top) }) };
      const answer = presentMeasure(shown, subjectName(reading.scope), locale);
      return {
        rows: measureRows(shown),
        data: { scope: reading.scope, window: reading.window, ...data },
        answer: { ...answer, facts: [...(definition.facts?.(data) ?? []), ...(answer.facts ?? [])] },
      };
    },
  };
}

/** Adds a recipe's scope and window to its form. */
export function presetForm(form: Form, params: AnalyticsParams): Form | undefined {
  const window = periodFrom(params);
  // A filter is in Cloudflare's own terms, which a form cannot hold.
  if (!window || Object.keys(params.filter ?? {}).length > 0) return undefined;
  return { ...form, ...scopeOf(params), window };
}

type Entry = Measured['total'];

export function figure({ figures }: Entry, name: string): number {
  return figures[name] ?? 0;
}

export function percentOf(part: number, whole: number): number {
  return whole === 0 ? 0 : (part / whole) * 100;
}

export function shareOf(entry: Entry, total: Entry, name: string): number {
  return percentOf(figure(entry, name), figure(total, name));
}
