// Judges a threshold: it tells when the figure has been beyond its limit for long enough, and when it is back.
import { formatInstant, type Phrase } from '#libs/base';
import { periodOf } from '#libs/forms';
import type { Form, Threshold } from '#libs/messages';
import { follow, isBeyond, MAX_GAP_MS, type Point, type Turn } from './breach.ts';
import { figureOf, pointsOf, totalOf, type Figure } from './figure.ts';
import { noData, partlyRead, type Judge, type News, type Occasion, type Result } from './judge.ts';
import type { BreachMemory } from './memory.ts';
import { aboutOf } from './subject.ts';
import { DAY_MS, HOUR_MS, iso, lastMinutes, MINUTE_MS } from './time.ts';
import { sayFigure, sayLimit } from './wording.ts';

/** Analytics keep arriving for about this long. */
const LAG_MS = 5 * MINUTE_MS;
/** The most intervals in one read. A form takes up to 3,000. */
const MAX_POINTS = 2_880;
const WEEK_MS = 7 * DAY_MS;

const NO_EVENTS = {
  en: 'There were no events to take the figure over.',
  ko: '수치를 계산할 이벤트가 없습니다.',
};

const figureFor = ({ read, rule }: Occasion['watch']): Figure => figureOf(read, rule as Threshold);

export const thresholdJudge: Judge = {
  check: (watch) => void figureFor(watch),

  read({ watch, sinceMs }) {
    const { form, series, limit } = figureFor(watch);
    if (!series) return { form };
    // Whole hours keep the reads of like watches alike, and a short window would count as incomplete.
    const wantedMs = Math.ceil((sinceMs + limit.forMs + LAG_MS + 2 * series.stepMs) / HOUR_MS) * HOUR_MS;
    return { form: { ...form, window: lastMinutes(Math.min(wantedMs, MAX_POINTS * series.stepMs, WEEK_MS)) } };
  },

  judge(occasion, result) {
    const {
      watch,
      at,
      isFresh,
      memory: { breach: before = {} },
    } = occasion;
    const trouble = partlyRead(result);
    if (trouble) return { news: [], trouble: { ...trouble, isPartial: false } };
    const figure = figureFor(watch);
    const { memory, turns, latest } = (figure.series ? followSeries : followSample)(before, figure, result, occasion);

    // Of what happened before the watch began, or while it was paused, only a breach that still lasts is news.
    const told = turns.filter((turn, index) => {
      const endsKnownBreach = index === 0 && turn.kind === 'recovery';
      return !isFresh || endsKnownBreach || (turn.kind === 'breach' && index === turns.length - 1);
    });
    // After an outage there can be many. The latest breach says enough.
    const latestBreach = told.findLastIndex(({ kind }) => kind === 'breach');
    let { thread } = before;
    const news = told
      .filter(({ kind }, index) => index >= latestBreach || (index === 0 && kind === 'recovery'))
      .map((turn, index): News => {
        const id = `${result.id}-${index}`;
        const under = turn.kind === 'recovery' || turn.isFlap ? thread : undefined;
        thread = under ?? id;
        return { id, under, ...newsOf(turn, figure, occasion, result) };
      });

    const hasData = at - latest <= LAG_MS + MAX_GAP_MS + (figure.series?.stepMs ?? 0);
    return {
      news,
      memory: { breach: { ...memory, thread } },
      isFiring: memory.since !== undefined,
      trouble: hasData ? undefined : noData(NO_EVENTS, occasion),
    };
  },
};

type Followed = ReturnType<typeof follow> & { latest: number };

function followSeries(before: BreachMemory, figure: Figure, { data }: Result, { at }: Occasion): Followed {
  const { limit, series } = figure;
  // No traffic at all is not a surge that has passed. It is as likely to be an outage, or analytics that have stopped.
  const isAllTraffic = figure.form.of === 'traffic' && series?.adds && !figure.form.where?.length;
  const isSilent = (point: Point): boolean => !!isAllTraffic && limit.op === 'over' && point.figure === 0;
  const points = pointsOf(figure, data).filter((point) => !isSilent(point));
  const isSettled = ({ to, partial }: (typeof points)[number]): boolean => !partial && to <= at - LAG_MS;
  const settled = follow(before, points.filter(isSettled), limit);

  // Minutes that are still being counted can show a breach, but never a recovery or a shortfall in a sum.
  const isSum = series?.volume === undefined;
  const recent = points.filter(
    (point) => point.to > at - LAG_MS && (!point.partial || (series?.adds && point.to > at)),
  );
  const early = follow(settled.memory, isSum && limit.op === 'under' ? [] : recent, limit);
  const isBreached = early.turns.length === 1 && early.turns[0]?.kind === 'breach';
  const latest = points.at(-1)?.to ?? -Infinity;
  return isBreached
    ? { memory: early.memory, turns: [...settled.turns, ...early.turns], latest }
    : { ...settled, latest };
}

/** A sample stands for the time since the run before, but a breach is counted only from when it was first seen. */
function followSample(before: BreachMemory, figure: Figure, { data }: Result, { at, sinceMs }: Occasion): Followed {
  const total = totalOf(figure, data);
  if (total === undefined) return { memory: before, turns: [], latest: -Infinity };
  const isFirstBeyond = isBeyond(figure.limit, total) && !before.streak?.isBeyond;
  const point = { from: isFirstBeyond ? at : at - sinceMs, to: at, figure: total };
  return { ...follow(before, [point], figure.limit), latest: at };
}

function newsOf(turn: Turn, figure: Figure, { watch, reading }: Occasion, { answer }: Result): Omit<News, 'id'> {
  const { language, timezone } = watch;
  const since = `${formatInstant(iso(turn.since), timezone)} (${timezone})`;
  const [limit, value] = [sayLimit(figure), sayFigure(turn.figure, figure)];
  const isBreach = turn.kind === 'breach';
  const earlier = turn.mayBeOlder ? { en: ' or earlier', ko: ' 또는 그 전' } : { en: '', ko: '' };
  const headline: Phrase = isBreach
    ? {
        en: `${reading}: ${limit.en} since ${since}${earlier.en}, at ${value}.`,
        ko: `${reading}: ${since}${earlier.ko}부터 ${limit.ko}입니다. 수치는 ${value}입니다.`,
      }
    : {
        en: `Recovered. ${reading}: no longer ${limit.en} since ${since}, at ${value}.`,
        ko: `복구되었습니다. ${reading}: ${since}부터 ${limit.ko} 상태가 아닙니다. 수치는 ${value}입니다.`,
      };
  const older = turn.mayBeOlder ? { en: ', may have begun earlier', ko: ', 더 일찍 시작했을 수 있음' } : earlier;
  const title = { en: `${reading} (${value}${older.en})`, ko: `${reading} (${value}${older.ko})` };
  const signal = { at: turn.since, title, about: aboutOf(watch.read) };
  if (!isBreach)
    return { tone: 'over', answer: { headline: headline[language] }, signal: { ...signal, kind: 'watch_recovered' } };
  const series = answer.series?.slice(0, 1).map((each) => ({ ...each, isIllustration: true as const }));
  return {
    tone: 'trouble',
    answer: { headline: headline[language], series },
    showsReply: true,
    mentionsOwner: true,
    wantsLook: true,
    signal: { ...signal, kind: 'watch_breached' },
  };
}

/** The forms that read the last week, oldest first. There are none if the figure has no past to read. */
export function lastWeekForms(watch: Occasion['watch'], at: number): Form[] {
  const { form, series } = figureFor(watch);
  if (!series) return [];
  const [end, pieceMs] = [Math.floor((at - LAG_MS) / MINUTE_MS) * MINUTE_MS, (MAX_POINTS - 1) * series.stepMs];
  return Array.from({ length: Math.ceil(WEEK_MS / pieceMs) }, (_, index) => {
    const from = end - WEEK_MS + index * pieceMs;
    // The pieces overlap by an interval, so that one which a piece cuts is whole in that piece or the next.
    return { ...form, window: periodOf({ from: iso(from), to: iso(Math.min(from + pieceMs + series.stepMs, end)) }) };
  });
}

/** How many breaches the results of `lastWeekForms` hold. */
export function countBreaches(watch: Occasion['watch'], results: unknown[]): number {
  const figure = figureFor(watch);
  const points: Point[] = results.flatMap((data) => pointsOf(figure, data)).filter(({ partial }) => !partial);
  return follow({}, points, figure.limit).turns.filter(({ kind }) => kind === 'breach').length;
}
