import { describe, expect, test } from 'vitest';
import { JUDGES } from './index.ts';
import { iso, MINUTE_MS } from './time.ts';

const START = Date.parse('2027-03-01T00:00Z');

/** Returns a function that judges one run after another. */
function watching(rule, read) {
  const watch = { rule, read, language: 'en', timezone: 'UTC' };
  let memory = {};
  let isFresh = true;
  return (data, { minute = 0, complete = true } = {}) => {
    const occasion = { watch, reading: 'It', memory, at: START + minute * MINUTE_MS, sinceMs: 5 * MINUTE_MS, isFresh };
    const result = { id: `r${minute}`, data, answer: { headline: '' }, evidence: { complete, notices: [] } };
    const judgement = JUDGES[rule.kind].judge(occasion, result);
    [memory, isFresh] = [judgement.memory ?? memory, false];
    return judgement;
  };
}

describe('a threshold', () => {
  const MINUTES = { '.': [0.1, 1000], X: [9, 1000], x: [50, 2], _: [null, 0] };

  /** Runs every five minutes over a chart with one sign for each minute, and returns what was told when. */
  function told(chart, rule = { op: 'over', value: 2 }, show = 'errorRate') {
    const run = watching(
      { kind: 'threshold', forMs: 3 * MINUTE_MS, ...rule },
      { form: { of: 'traffic', show: [show] } },
    );
    const points = chart.split('').map((sign, minute) => ({
      at: iso(START + minute * MINUTE_MS),
      errorRate: MINUTES[sign][0],
      requests: MINUTES[sign][1],
    }));
    const said = [];
    for (let minute = 5; minute <= chart.length; minute += 5) {
      const { news, trouble } = run({ total: {}, points: points.slice(0, minute) }, { minute });
      said.push(
        ...news.map(({ tone, under }) => `${minute} ${tone}${under ? ' in thread' : ''}`),
        ...(trouble ? [`${minute} ${trouble.kind}`] : []),
      );
    }
    return said;
  }

  test.for([
    ['a spike is no breach', '.XX.XX.XX......', []],
    ['a breach and its recovery', '...XXX..............', ['10 trouble', '20 over in thread']],
    ['a dip is no recovery', 'XXXXX....XXXX..XXXXX', ['5 trouble']],
    ['a few failures of a few requests are no breach', 'xxxxx.....', []],
    ['but they are if they go on', 'xxxxxxxxxx', ['10 trouble']],
    ['silence is no recovery', `XXXXX${'_'.repeat(25)}`, ['5 trouble', '30 no_data']],
    [
      'a flap needs a longer calm',
      `XXXXX..........XXXXX${'.'.repeat(15)}`,
      ['5 trouble', '15 over in thread', '20 trouble in thread', '35 over in thread'],
    ],
  ])('%s', ([, chart, expected]) => expect(told(chart)).toEqual(expected));

  test('a breach that was there from the first minute read has no known start, and shows its latest figure', () => {
    const headlineOf = (...rates) => {
      const run = watching(
        { kind: 'threshold', op: 'over', value: 2 },
        { form: { of: 'traffic', show: ['errorRate'] } },
      );
      const points = rates.map((errorRate, at) => ({ at: iso(START + at * MINUTE_MS), errorRate, requests: 1000 }));
      return run({ total: {}, points }, { minute: 15 }).news[0].answer.headline;
    };
    expect(headlineOf(3, 4, 9)).toMatch(/\(UTC\) or earlier, at 9%/);
    expect(headlineOf(1, 4, 9)).toMatch(/\(UTC\), at 9%/);
  });

  test('a surge has not recovered when all traffic stops', () => {
    expect(told(`.....${'_'.repeat(25)}`, { op: 'over', value: 100 }, 'requests')).toEqual(['5 trouble', '30 no_data']);
  });

  test('minutes that are still being counted are no shortfall', () => {
    const rule = { op: 'under', value: 100 };
    expect(told('..........xxxxx', rule, 'requests')).toEqual([]);
    expect(told('..........__________', rule, 'requests')).toEqual(['20 trouble']);
  });
});

describe('a change', () => {
  const rowsOf = ({ news }) =>
    news.flatMap(({ answer }) => answer.tables[0].rows.map((row) => row.slice(0, 2).join(' ')));
  const record = (zone, type, content, ttl = 300) => ({ zone, name: zone, type, content, ttl });
  const listing = (items, failed = []) => ({ items, unknown: 0, coverage: { read: ['a.test'], failed } });

  test('records of one name are told apart, in any order', () => {
    const run = watching({ kind: 'change' }, { form: { of: 'records' } });
    const [one, two] = [record('a.test', 'MX', 'one'), record('a.test', 'MX', 'two')];
    run(listing([one, two]));
    expect(rowsOf(run(listing([two, one])))).toEqual([]);
    expect(rowsOf(run(listing([{ ...two, ttl: 60 }, record('a.test', 'TXT', 'x')])))).toEqual([
      'added a.test',
      'removed a.test',
      'changed a.test',
    ]);
  });

  test('a zone that could not be read has lost nothing, and gains nothing when it is first read', () => {
    const run = watching({ kind: 'change' }, { form: { of: 'records' } });
    const [a, b, c] = ['a.test', 'b.test', 'c.test'].map((zone) => record(zone, 'A', '192.0.2.1'));
    run(listing([a, b], ['c.test']), { complete: false });
    expect(rowsOf(run(listing([a, c], ['b.test']), { complete: false }))).toEqual([]);
    expect(rowsOf(run(listing([], []), { complete: false }))).toEqual([]);
    expect(rowsOf(run(listing([a, b])))).toEqual(['removed c.test']);
  });

  test('a log only gains entries, and one that is restated is not new', () => {
    const run = watching({ kind: 'change' }, { form: { of: 'changes' } });
    const entry = (minute, target) => ({ time: iso(START + minute * MINUTE_MS), zone: 'a.test', target });
    run(listing([entry(-50, 'ssl'), entry(-1, 'www')]));
    expect(rowsOf(run(listing([entry(-50, 'ssl'), entry(-2, 'www')]), { minute: 30 }))).toEqual([]);
    expect(rowsOf(run(listing([entry(-2, 'www'), entry(40, 'ssl')]), { minute: 60 }))).toEqual(['added a.test · ssl']);
  });

  test('time passing is no change in a program’s data', () => {
    const run = watching({ kind: 'change' }, { code: 'return rows' });
    const rows = (days, state) => ({
      window: days,
      certificates: [{ id: 'c1', daysLeft: days, note: `expires in ${days} days`, state }],
    });
    run(rows(30, 'active'));
    expect(rowsOf(run(rows(29, 'active')))).toEqual([]);
    expect(rowsOf(run(rows(28, 'revoked')))).toEqual(['changed certificates · c1']);
  });
});

test('an anomaly must last and be large, and does not end in a zone that could not be judged', () => {
  const run = watching({ kind: 'anomaly' }, { form: { of: 'firstLook', scope: ['a.test'] } });
  const errors = (figure) => ({
    zone: 'a.test',
    symptom: 'errors',
    unit: 'percent',
    onset: iso(START),
    end: null,
    figure,
    usual: 1,
  });
  const tones = (minute, findings, symptoms = []) =>
    run({ verdict: 'normal', findings, suspects: [], symptoms, coverage: { read: ['a.test'] } }, { minute }).news.map(
      ({ tone }) => tone,
    );
  expect([tones(5, [errors(5)]), tones(10, [errors(1.6)]), tones(15, [errors(5)]), tones(20, [errors(5)])]).toEqual([
    [],
    [],
    ['trouble'],
    [],
  ]);
  const thin = [{ symptom: 'errors', state: 'thin', zones: ['a.test'] }];
  expect([tones(25, []), tones(30, [], thin), tones(35, [])]).toEqual([[], [], ['over']]);
});
