import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fuzz, FUZZING, growthOf, pieceOf, pumpOf, unlessRefused } from '#test/fuzz';
import {
  findTimePhrases,
  periodOf,
  readComparison,
  readPeriod,
  refinePeriod,
  resolvePeriod,
  resolveWindows,
  sayComparison,
  sayGrain,
  sayPeriod,
} from './index.ts';

const CLOCK = { asOf: '2027-01-06T01:30:00Z', timezone: 'Asia/Seoul' };

const claimed = (text) => findTimePhrases(text).map(({ start, end }) => text.slice(start, end));
/** Each row is a standard spelling, then other ways to say it. */
const rows = (table: string) =>
  table
    .trim()
    .split('\n')
    .map((row) => row.trim().split(' | '));

describe('standard spellings', () => {
  test.each(
    rows(`
      today | 오늘 | so far today | today so far | 오늘 하루 | TODAY'S
      the day before yesterday | 그저께 | 2 days ago | 이틀 전
      last week | 지난주 | 저번 주 | for last week | 전주
      the week before last | 지지난주
      this month | 이번달 | MTD | month to date | month-to-date | 이번 달 동안
      since this month | since the start of the month | 이번 달 초부터
      until this month | by the end of the month | 이번 달 말까지
      last quarter | 지난 분기 | in the last quarter
      Q4 2026 | 2026년 4분기
      the year 2026 | in 2026 | 2026년
      the weekend | over the weekend | 주말 동안 | this weekend
      Tuesday of last week | 지난주 화요일 | last week tue | tuesday last week
      December of last year | 작년 12월
      May | in may | 5월
      December 30 | 12/30 | Dec 30th | 30 dec | the 30th of December | 12월 30일 | 12/30(수) | Wed, Dec. 30
      2026-12-30 | 2026/12/30 | 2026.12.30 | 12/30/2026 | 30/12/2026 | Dec 30, 2026 | 2026년 12월 30일
      the 30th | on the 30th | 30일자
      December 28 to the 30th | Dec 28-30 | 28-30 Dec | 12월 28일~30일 | 12월 28~30일 | 12월 28일부터 30일까지
      last night | overnight | 어젯밤 | 밤사이 | 어제 밤
      early this morning | 오늘 새벽
      around 14:30 | at 2:30pm | 오후 2시 반 | 오후 두시 30분쯤 | 14시 30분경 | 오후 2:30
      around 02:10 | 02:10 전후 | 새벽 2시 10분 | about 2:10 a.m.
      around last night 02:00 | last night at 2 | 어젯밤 2시 | 2am last night
      around last night 05:00 | last night at 5am | 어젯밤 5시
      around yesterday 21:30 | 어젯밤 9:30 | last night at 9:30
      around 12:00 | noon | 12pm | 오후 12시 | 낮 12시
      around 00:00 | midnight | 12am | 오전 12시 | 밤 12시
      10 minutes either side of 02:10 | 02:10 전후 10분
      yesterday 14:00 to 17:00 | yesterday 2pm to 5pm | 2-5pm yesterday | yesterday between 2 and 5pm | 어제 오후 2~5시
      yesterday 14:00 to 17:00 | 어제 오후 2시부터 5시까지 | 어제 14시~17시 사이 | from 2pm until 5pm yesterday
      today 09:00 to 11:00 | this morning between 9 and 11 | from 9 to 11 this morning
      since today 09:00 | since 9 this morning | 오늘 아침 9시부터
      November to December | Nov-Dec | 11~12월
      December 2026 | 2026-12 | 26년 12월 | 2026년 12월 한 달간
      11:00 to 13:00 | 11 to 1pm | 오전 11시부터 1시까지
      today 01:00 to 02:10 | 오늘 새벽 1시~2시10분
      yesterday 14:00 to 15:00 | 어제 14시대
      yesterday 14:00 to 24:00 | yesterday after 2pm
      13:05 to 13:40 UTC | between 13:05 and 13:40 UTC | 13:05 UTC - 13:40 UTC | UTC 기준 13:05~13:40
      since 14:00 KST | 한국시간 오후 2시부터 | since 2pm (KST) | after 14:00 Asia/Seoul
      yesterday PT | yesterday PST | yesterday pacific time
      since 2026-12-30 14:00 UTC+9 | since 2026-12-30T14:00:00+09:00
      2026-12-30 14:00 to 17:00 UTC | 2026-12-30T14:00:00Z to 2026-12-30T17:00:00.000Z
      since Monday | 월요일부터 | 월요일 이후 | from monday until now | 월요일부터 지금까지
      before 30 days ago | older than 30 days | more than 30 days ago | 30일 이상 된
      the hour before 15:40 | right before 3:40pm | 15:40 직전
      last hour | past hour | 1h | last 60 minutes | last 1 hours | 최근 한 시간 | since an hour ago
      last 30 minutes | half an hour | in the last half hour | 반시간
      last 90 minutes | 1.5h | 1h30m | 1시간 반 | 1시간 30분 | the last hour and a half
      last 24 hours | last24h | the past day | 하루
      last 3 days | 3일치 | 사흘간 | 지난 3일 동안
      last 7 days | in the last week | 일주일 | 지난 한 주 | 요즘 | lately
      past month | over the last month | 한 달 | 최근 1개월
      next 30 days | in the next 30 days | 향후 30일 | 앞으로 30일 이내
      now | right now | 지금
      recently | 최근`),
  )('%s', (...spellings) => {
    expect(spellings.map((words) => [words, readPeriod(words)])).toEqual(
      spellings.map((words) => [words, spellings[0]]),
    );
  });

  test.each(
    rows(`
      the period before | previous period | 직전 기간
      1 day earlier | same time yesterday | 전일 | the day before | 어제 같은 시간
      1 week earlier | week over week | same day last week | 전주 | 지난주 같은 요일 | this time last week
      1 month earlier | 전월 동기 | the previous month | month-over-month
      1 year earlier | 전년 동기 | same period last year
      November | 11월`),
  )('the comparison %s', (...spellings) => {
    expect(spellings.map(readComparison)).toEqual(spellings.map(() => spellings[0]));
  });

  test.each(
    rows(`
      1h | hourly | by the hour | 시간대별 | in 1h buckets
      5m | 5분 단위 | per 5 minutes | 5-minute intervals
      1d | per day | daily | 일별 | 날짜별
      auto | over time | trend | 추이`),
  )('the grain %s', (grain, ...spellings) => {
    expect(spellings.map(findTimePhrases)).toMatchObject(spellings.map((words) => [{ grain, end: words.length }]));
  });
});

describe('in a message', () => {
  test.each(
    rows(`
      5xx over the last 3 hours by path | over the last 3 hours
      어제는 주말에도 5분 단위로 | 어제 | 주말 | 5분 단위
      어제 경로별 | 어제
      어제 전 도메인 | 어제
      어제 새 레코드 | 어제
      오늘 내 요청 | 오늘
      어제트래픽 | 어제
      top 10 24h | 24h
      top 10 december | december
      404 일별 | 일별
      429 week over week | week over week
      december 5xx | december
      last 24h 5m | last 24h | 5m
      최근 1시간 5분 단위 | 최근 1시간 | 5분 단위
      compare today to yesterday | today | yesterday
      compare yesterday 2pm to 5pm with today | yesterday 2pm to 5pm | today
      difference between november and december | november | december
      this month compared to last | this month | last
      every monday 9am post last week's traffic | last week's`),
  )('%s', (text, ...phrases) => {
    expect(claimed(text)).toEqual(phrases);
  });

  test.each(
    `404s and 500s | top 10 | top 5 days | TLS 1.2 | 1.2 min tls | http/3 | over 1m requests | over 2026 requests | 24/7
     25:00 | 13pm-ish | 2026-13-45 | nightly-dumps | db-2026-12-30 | today_count | mondays
     who may approve | what did jan do
     the 2nd rule | the most recent deploy | good morning | 최근 20건 | 오늘날 | 지난주문 | 파일별 | 10분류 | 지금까지
     every monday at 9 | daily at 9am | every 5 minutes | each morning | 매일 9시 | 매주 월요일 오전 9시에 | 10분마다 | 월요일마다
     the hour before the outage | the day before Monday | 0 days | 1/2 of them | wow`.split(/ \| |\n +/),
  )('%s has no phrase', (text) => {
    expect(claimed(text)).toEqual([]);
  });

  test.each([
    ['before March', { past: 'before March', ahead: 'before coming March' }],
    ['within 30 days', { past: 'last 30 days', ahead: 'next 30 days' }],
    ['2주 이내', { past: 'last 14 days', ahead: 'next 14 days' }],
    ['this month', { past: 'this month', ahead: 'this month' }],
    ['yesterday', { past: 'yesterday', ahead: undefined }],
    ['다음 달', { past: undefined, ahead: 'next month' }],
    ['30일', { kind: 'length', seconds: 30 * 86_400 }],
    ['30일에', { kind: 'period', past: 'the 30th', end: 3 }],
    ['전월 대비', { kind: 'step', words: '1 month earlier', past: 'last month', window: 'this month' }],
  ])('%s has its readings', (text, readings) => {
    expect(findTimePhrases(text)).toMatchObject([readings]);
  });
});

test.each(
  rows(`
    yesterday | 2pm to 5pm | yesterday 14:00 to 17:00
    yesterday UTC | since 2pm | yesterday 14:00 to 24:00 UTC
    today | since 2pm | since today 14:00
    this morning | 오후 | this afternoon
    yesterday afternoon | 2시~3시 | yesterday 14:00 to 15:00
    last night | 9am to 10am | 09:00 to 10:00
    last night | 1am to 2am | last night 01:00 to 02:00
    yesterday 14:00 to 17:00 | 그저께 | the day before yesterday 14:00 to 17:00
    last week | Tuesday | Tuesday of last week
    November | the 3rd | November 3
    last week | since Monday | since Monday
    this week | Friday | Friday
    last week | 2pm to 5pm | 14:00 to 17:00
    since 08:00 | yesterday | yesterday
    yesterday | last 3 hours | last 3 hours`),
)('after "%s", "%s" is "%s"', (previous, next, refined) => {
  expect(refinePeriod(previous, next)).toBe(refined);
});

describe('generated phrases', FUZZING, () => {
  const one = (choices: string) => fc.constantFrom(...choices.split('|'));
  const upTo = (max) => fc.integer({ min: 1, max });
  const row = (...parts) =>
    fc.tuple(...parts.map((part) => (typeof part === 'string' ? one(part) : part))).map((all) => all.join(' ').trim());
  const month = one('jan|february|march|april|may|june|july|aug|sep|oct|nov|dec');
  const length = row(upTo(400), 'seconds|minutes|hours|days|weeks|months|years');
  const day = fc.oneof(
    one('today|yesterday|그저께|tomorrow|모레|9 days ago|the 1st|the 22nd|지난달 3일|next 13th|2026-02-28'),
    row('|last|next|coming|this|last week|지지난주', 'monday|wednesday|saturday|sunday'),
    row('|last|next|작년', month, upTo(31)),
  );
  const time = fc.oneof(
    row(upTo(12), 'am|pm|시|시 반|시 5분'),
    one('00:00|02:10|3:40|9:15|14:00|23:59:30|24:00|3:40:10'),
  );
  const zone = '||||UTC|KST|PT|London time|UTC+5:30|Asia/Dubai';
  const instant = fc.oneof(row(time, zone), row(day, '||night', time, zone), row(length, 'ago'));
  const moment = fc.oneof(
    instant,
    row(day, '||morning|새벽|afternoon|evening|night', zone),
    row('this|last|next|지지난', 'week|month|quarter|year', zone),
    row('|last|coming|2025년|작년', fc.oneof(month, one('q1|q4|weekend'))),
    one('오전|새벽|밤|2025년|지난주 주말'),
  );
  const period = fc.oneof(
    row('last|next', length),
    row('in|since|before|after|until', moment),
    row('from', moment, 'to', moment),
    row('the', length, 'before|after', instant),
    row(length, 'either side of', instant),
    one('now|recently|last 1 month|next 1 year|next 1 hour'),
  );
  const step = fc.oneof(row(length, 'earlier'), one('the period before'));

  test('a period that is said reads back the same', () => {
    return fuzz(period, 200, (words) => {
      const [phrase] = findTimePhrases(words);
      fc.pre(phrase?.kind === 'period' && phrase.end === words.length);
      for (const standard of [phrase.past, phrase.ahead].filter((reading) => reading !== undefined)) {
        const { en, ko } = sayPeriod(standard);
        expect([standard, en, ko].map(readPeriod), ko).toEqual([standard, standard, standard]);
        expect(claimed(`traffic · ${en} · by path`)).toEqual([en]);
        expect(claimed(`트래픽 · ${ko} 대비`)).toEqual([ko]);
      }
    });
  });

  test('a step that is said reads back the same', () => {
    return fuzz(step, 100, (words) => {
      const standard = readComparison(words)!;
      for (const said of Object.values(sayComparison(standard))) {
        expect(findTimePhrases(said)).toMatchObject([{ kind: 'step', words: standard, start: 0, end: said.length }]);
      }
    });
  });

  test('a grain that is said reads back the same', () => {
    const grains = fc.oneof(
      row(upTo(999), 'm|h|d|w|mo').map((words) => words.replace(' ', '')),
      one('auto'),
    );
    return fuzz(grains, 100, (grain) => {
      for (const said of Object.values(sayGrain(grain))) {
        expect(findTimePhrases(said)).toEqual([{ kind: 'grain', grain, start: 0, end: said.length }]);
      }
    });
  });

  test('a window of instants is the same in any zone', () => {
    const instantOf = (seconds) => new Date(seconds * 1_000).toISOString().replace('.000', '');
    return fuzz(fc.tuple(upTo(1_700_000_000), upTo(200_000)), 50, ([start, seconds]) => {
      const window = { from: instantOf(start), to: instantOf(start + seconds) };
      expect(resolvePeriod(periodOf(window), CLOCK)).toEqual(window);
    });
  });

  test('a follow-up gives a period, and a comparison gives two windows in the past or asks back', () =>
    fuzz(fc.tuple(period, fc.oneof(period, step)), 100, ([first, second]) => {
      const refined = refinePeriod(first, readPeriod(second) ?? 'today');
      expect(readPeriod(refined)).toBe(refined);
      for (const { from, to } of Object.values(unlessRefused(() => resolveWindows(first, second, CLOCK)) ?? {})) {
        expect(from < to && to <= CLOCK.asOf).toBe(true);
      }
    }));

  test('a long text takes time in proportion', () => {
    const piece = pieceOf(period, one(' |1|:|-|~|to |the |compare |어제|부터|since |last '));
    return fuzz(pumpOf(piece), 10, async (pump) => expect(await growthOf(pump, 4_000, findTimePhrases)).toBe('linear'));
  });
});
