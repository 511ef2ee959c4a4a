// The paragraphs under a headline: how to read the figures, and what the measures and fields count.
import type { Phrase, Window } from '#libs/base';
import { formatCount } from '#libs/messages';
import { CAVEATS } from './caveats.ts';
import { measureOf, wantsLow, type Plan } from './plan.ts';
import type { Measured } from './read.ts';
import { isEmpty } from './shape.ts';
import { formatFigure } from './wording.ts';

/** Windows whose lengths differ by less than this share, as two months do by a day, pass without a remark. */
const UNEQUAL = 0.05;
const HOUR_MS = 3_600_000;

export function remarksOf(measured: Measured): Phrase[] {
  const { plan, groups, points = groups?.[0]?.points } = measured;
  if (isEmpty(measured) && !plan.form.having?.length)
    return [...(hasTypedText(plan) ? [CAVEATS.exactText] : []), ...notesOf(plan)];

  const { per, perSecond, of } = measureOf(plan.measures, plan.lead);
  const growsWithTime = !per && !perSecond && !of.kind;
  const hasPartial = !wantsLow(plan.form) && points?.some(({ partial }) => partial);
  return [
    ...unshownGroups(measured),
    ...(growsWithTime ? unequalWindows(measured) : []),
    ...(growsWithTime && hasPartial ? [CAVEATS.partialInterval] : []),
    ...notesOf(plan),
  ];
}

/** Whether a condition has a word that the asker spelt, and so may have misspelt. */
function hasTypedText({ dataset, form: { where = [] } }: Plan): boolean {
  return where.some(({ field, values }) =>
    values.some(
      (value) => /\p{L}{3}/u.test(String(value)) && !Object.hasOwn(dataset.fields[field]?.values ?? {}, value),
    ),
  );
}

function notesOf({ form: { where = [], share = [], by = [] }, dataset, measures }: Plan): Phrase[] {
  const fields = [...[...where, ...share].map(({ field }) => field), ...by].map((name) => dataset.fields[name]);
  return [...new Set([...Object.values(measures), ...fields].flatMap((part) => part?.note ?? []))];
}

function unshownGroups({ plan, groups = [], count = 0, isCountExact }: Measured): Phrase[] {
  const [shown, all] = [groups.length, formatCount(count)];
  if (count <= shown || plan.form.top) return [];
  return isCountExact
    ? [{ en: `These are the first ${shown} of ${all}.`, ko: `${all}개 중 ${shown}개만 표시합니다.` }]
    : [
        {
          en: `These are the first ${shown}; there are more.`,
          ko: `앞의 ${shown}개만 표시하며, 이 밖에도 더 있습니다.`,
        },
      ];
}

/** Today's total is far below that of a week, so the averages are given too. */
function unequalWindows({ plan, total }: Measured): Phrase[] {
  const hoursOf = ({ from, to }: Window): number => (Date.parse(to) - Date.parse(from)) / HOUR_MS;
  const [window, compared = window] = plan.windows;
  if (Math.abs(hoursOf(compared) / hoursOf(window) - 1) <= UNEQUAL) return [];
  const hourly = (figure: number | null | undefined, span: Window): string =>
    formatFigure(measureOf(plan.measures, plan.lead), (figure ?? 0) / hoursOf(span));
  const [now, before] = [hourly(total.figures[plan.lead], window), hourly(total.before?.[plan.lead], compared)];
  return [
    {
      en: `The two periods differ in length, so their totals are not like for like. The average per hour is ${now}, against ${before}.`,
      ko: `두 기간의 길이가 달라 합계를 그대로 견주기는 어렵습니다. 시간당 평균은 ${now}이고, 비교 기간은 ${before}입니다.`,
    },
  ];
}
