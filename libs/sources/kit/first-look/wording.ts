// The sentences of a first look. They say "concentrated in" and "before", because that is all that the data shows.
import { formatInstant, type Clock, type Locale, type Phrase } from '#libs/base';
import { label, valueLabel } from '#libs/forms';
import { formatCount, formatPercent } from '#libs/messages';
import type { MeasuredDataset } from '../forms/measure/dataset.ts';
import type { TimelineEntry } from '../timeline/entry.ts';
import { sayChange, sayDistance, sayWho } from '../timeline/onset.ts';
import type { Finding, Slice, Unit } from './finding.ts';

export type Reader = Clock & Locale;

/** Allows for the latest minutes, which have not settled and may not be charted. */
const RECENT_MS = 15 * 60_000;

export function sayAmount(amount: number, unit: Unit, { language }: Locale): string {
  if (unit === 'percent') return formatPercent(amount);
  const figure = formatCount(amount < 10 ? amount : Math.round(amount));
  return unit === 'ms' ? `${figure} ms` : { en: `${figure} a minute`, ko: `분당 ${figure}건` }[language];
}

/** A time of today goes without its date. */
export function sayTime(at: string, { asOf, timezone }: Reader): string {
  const [said, today] = [formatInstant(at, timezone), formatInstant(asOf, timezone).slice(0, 11)];
  return said.replace(today, '');
}

export function saySlice(where: Slice, { fields }: MeasuredDataset, { language }: Locale): string {
  const sayOne = ([name, key]: [string, string]): string => {
    const field = fields[name];
    if (!field) return `${name} ${key}`;
    return `${label(field, language)} ${field.say?.(key)[language] ?? valueLabel(field, key, language)}`;
  };
  return Object.entries(where).map(sayOne).join(', ');
}

/** Whether a finding is there now. A look at a past window stops reading before now, and so cannot know. */
export function isOngoing({ end, points }: Finding, { asOf }: Clock): boolean {
  const [before = 0, last = 0] = points.slice(-2).map(({ at }) => Date.parse(at));
  return end === null && Date.parse(asOf) - last <= 2 * (last - before) + RECENT_MS;
}

/** `figure` names what moved, such as "5xx rate". */
export function sayFinding(finding: Finding, figure: Phrase, place: string, reader: Reader): Phrase {
  const { onset, end, beganEarlier, unit } = finding;
  const [now, usual] = [finding.figure, finding.usual].map((amount) => sayAmount(amount, unit, reader));
  const from = sayTime(onset, reader);
  const start = beganEarlier ? { en: `before ${from}`, ko: `${from} 이전` } : { en: from, ko: from };
  const isUp = finding.figure > finding.usual;
  const [way, verb] = isUp ? ['up', '올랐습니다'] : ['down', '떨어졌습니다'];
  if (isOngoing(finding, reader)) {
    return {
      en: `The ${figure.en} of ${place} has been ${now} since ${start.en}, ${way} from a usual ${usual}.`,
      ko: `${place}: ${start.ko}부터 ${figure.ko} ${now}(평소 ${usual})까지 ${verb}. 아직 계속되고 있습니다.`,
    };
  }
  const to = sayTime(end ?? finding.points.at(-1)?.at ?? onset, reader);
  if (end === null) {
    return {
      en: `The ${figure.en} of ${place} was ${now} from ${start.en}, ${way} from a usual ${usual}. It had not ended by ${to}, and I read no further.`,
      ko: `${place}: ${start.ko}부터 ${figure.ko} ${now}(평소 ${usual})까지 ${verb}. ${to}까지는 끝나지 않았고, 그 이후는 조회하지 않았습니다.`,
    };
  }
  return {
    en: `The ${figure.en} of ${place} was ${now} from ${start.en} to ${to}, ${way} from a usual ${usual}. That has ended.`,
    ko: `${place}: ${start.ko}부터 ${to}까지 ${figure.ko} ${now}(평소 ${usual})까지 ${verb}. 지금은 끝났습니다.`,
  };
}

export function sayWhere({ where, share, within, unit }: Finding, dataset: MeasuredDataset, reader: Reader): Phrase {
  if (!within) {
    return {
      en: 'I found no single part of the traffic that holds the change.',
      ko: '변화가 특정 부분에 몰려 있는 것은 찾지 못했습니다.',
    };
  }
  const [slice, percent] = [saySlice(where, dataset, reader), `${Math.round(Math.min(share, 100))}%`];
  const [now, usual] = [within.figure, within.usual].map((amount) => sayAmount(amount, unit, reader));
  return {
    en: `It is concentrated in ${slice}, which holds ${percent} of the change. There it is ${now}, against a usual ${usual}.`,
    ko: `${slice}에 변화의 ${percent}가 몰려 있습니다. 이 부분만 보면 ${now}(평소 ${usual})입니다.`,
  };
}

export function sayNearestChange(entry: TimelineEntry, onset: string, { language }: Locale): Phrase {
  const who = sayWho(entry, language);
  const said = sayChange(entry, language) + (who && { en: `, by ${who}`, ko: `, 수행자 ${who}` }[language]);
  const { en, ko } = sayDistance(entry.at, onset);
  return { en: `The nearest change was ${en}: ${said}.`, ko: `가장 가까운 변경은 증상 시작 ${ko}입니다: ${said}.` };
}
