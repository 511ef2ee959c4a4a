// Reads one dataset for a month, with as much of the month and of the one before as Cloudflare still keeps.
import { DateTime } from 'luxon';
import type { Phrase } from '#libs/base';
import { periodOf } from '#libs/forms';
import type { Form } from '#libs/messages';
import type { MeasureData } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { WindowError } from '../../../errors.ts';
import type { CloudflareDataset } from '../../datasets/declaration.ts';
import { readMeasureForm } from '../../measure/index.ts';
import type { Month } from './month.ts';

export interface Reading {
  data: MeasureData & { coverage?: { read: string[]; failed: string[] } };
  /** What retention has taken: the month `before`, or also the month's own days before the date `from`. */
  lost?: { keptDays: number | undefined; from?: string };
}

export async function readMonth(
  api: CloudflareApi,
  dataset: CloudflareDataset,
  parts: Pick<Form, 'scope' | 'show' | 'by'>,
  month: Month,
): Promise<Reading> {
  /** Returns the refusal of a period that is too old. */
  async function attempt(periods: Pick<Form, 'window' | 'compare'>): Promise<Reading['data'] | WindowError> {
    try {
      return (await readMeasureForm(api, dataset, { of: dataset.name, ...parts, ...periods }, api.run)).data;
    } catch (error) {
      if (error instanceof WindowError && error.exceeded === 'age') return error;
      throw error;
    }
  }

  const both = await attempt({ window: month.words, ...(month.canCompare && { compare: 'the period before' }) });
  if (!(both instanceof WindowError)) return { data: both };
  const keptDays = both.limitSeconds && Math.floor(both.limitSeconds / 86_400);
  const alone = await attempt({ window: month.words });
  if (!(alone instanceof WindowError)) return { data: alone, lost: { keptDays } };

  // The first whole day that is kept, with an hour to spare for the wait of the query.
  const now = DateTime.fromISO(api.run.asOf, { zone: api.run.timezone });
  const first = now
    .minus({ seconds: (alone.limitSeconds ?? 0) - 3_600 })
    .plus({ days: 1 })
    .startOf('day');
  if (first >= month.end || first <= month.start) throw alone;
  const rest = await attempt({ window: periodOf({ from: first.toISO() ?? '', to: month.end.toISO() ?? '' }) });
  if (rest instanceof WindowError) throw rest;
  return { data: rest, lost: { keptDays, from: first.toISODate() ?? '' } };
}

export function sayLost(what: Phrase, { keptDays, from }: NonNullable<Reading['lost']>): Phrase {
  const kept = keptDays
    ? { en: `Cloudflare keeps this for ${keptDays} days`, ko: `Cloudflare의 보관 기간이 ${keptDays}일이어서` }
    : { en: 'Cloudflare no longer has the earlier data', ko: 'Cloudflare의 보관 기간이 지나' };
  return from
    ? {
        en: `${what.en}: ${kept.en}, so only the days from ${from} are counted.`,
        ko: `${what.ko}: ${kept.ko} ${from}부터만 집계했습니다.`,
      }
    : {
        en: `${what.en}: ${kept.en}, so there is no month before to compare with.`,
        ko: `${what.ko}: ${kept.ko} 전월과 비교하지 못했습니다.`,
      };
}
