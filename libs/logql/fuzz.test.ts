import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { damaged, fuzz, FUZZING, growthOf, joined, oneOf, pieceOf, pumpOf, textOf } from '#test/fuzz';
import { answerLoki } from './api/answer.ts';
import { ENDPOINTS } from './api/endpoints.ts';
import { labelsKey } from './labels.ts';
import { createMemoryStore } from './memory-store.ts';

const label = oneOf('app app zone n n took who a_b __error__ constructor __proto__ toString');
const textPiece = pieceOf(oneOf(String.raw`a a x 1 . .+ .* ( ) | [ ] [^a] {2} {999} ? + \ \d \pL (?i) ^ $ 김 "`));
const string = textOf(textPiece, 3).map((text) => JSON.stringify(text));
const number = oneOf('0 1 2 0.5 10 1e3 1e999 99999999999999999999 0x10 -1');
const duration = oneOf('1m 1m 10s 1ms 1ns 0s 1h30m 1.5s 100y 9999999999999999999y');
const matcher = joined(label, oneOf('= != =~ !~'), string);
const comparison = joined(label, oneOf('> >= < == !='), fc.oneof(number, duration));
const condition = fc.oneof(matcher, comparison, joined('(', matcher, oneOf('␣or␣ ␣and␣ ,'), comparison, ')'));
const stage = fc.oneof(
  joined(oneOf('␣|= ␣!= ␣|~ ␣!~'), string),
  oneOf('␣|json ␣|logfmt ␣|__error__="" ␣|json␣x="a.b[0]" ␣|json␣n'),
  joined(' |', condition),
  joined(oneOf('␣|drop␣ ␣|keep␣'), fc.oneof(label, matcher)),
);
const logs = joined(oneOf('{app="a"} {app=~".+",zone!="x"}'), textOf(stage, 3));
const grouping = fc.oneof(fc.constant(''), joined(oneOf('␣by ␣without'), '(', label, ')'));
const unwrapped = joined(logs, oneOf('␣|unwrap␣n ␣|unwrap␣duration(took)'), ' |__error__="" [', duration, '])');
const { metric } = fc.letrec<{ metric: string }>((tie) => ({
  metric: fc.oneof(
    { maxDepth: 3 },
    joined(oneOf('count_over_time( rate( bytes_over_time( bytes_rate('), logs, ' [', duration, '])'),
    joined(oneOf('avg_over_time( max_over_time( quantile_over_time(0.9, quantile_over_time(1,'), unwrapped, grouping),
    fc.oneof(number, joined('vector(', number, ')')),
    joined(oneOf('sum( avg( min( count( topk(2, bottomk(1, sort('), tie('metric'), ')', grouping),
    joined('(', tie('metric'), oneOf('␣+␣ ␣-␣ * / % ^ ␣or␣'), tie('metric'), ')'),
  ),
}));
const queryPiece = pieceOf(stage, oneOf('{app="a"} { } ( ) [1m] " ` # , | ␣ + - ^ 1 ␣or␣ sum( rate( vector(1) ␣by␣ a'));
const valid = fc.oneof(logs, metric, metric);
const query = fc.oneof(valid, valid, damaged(valid, queryPiece), textOf(queryPiece, 6));

const linePiece = pieceOf(
  oneOf(String.raw`{ } [ ] {"a": "n":1 "took":"2s" "__proto__": , : " \ \" = n=2 a= a="  ␣ 1 1s . 김 1e999`),
);
const line = fc.oneof(
  oneOf('{"n":1,"took":"1.5s","a":{"b":[2]}} {"n":-4,"who":"김"} n=3␣took=20ms'),
  textOf(linePiece, 6),
);
const lines = fc.array(fc.tuple(fc.integer({ min: 1, max: 59 }), line, oneOf('x y')), { maxLength: 6 });

const storeOf = (entries: [number, string, string][]) =>
  createMemoryStore(entries.map(([at, line, zone]) => ({ time: BigInt(at * 1e9), line, labels: { app: 'a', zone } })));

async function call(store, parameters, endpoint = 'query_range' as keyof typeof ENDPOINTS) {
  const given = { start: '0', end: '60', time: '60', step: '20', ...parameters };
  const { status, body } = await answerLoki(store, { endpoint, parameters: given, categorized: false });
  expect([200, 400]).toContain(status);
  return status === 200 ? JSON.parse(body || '{}') : undefined;
}

describe('LogQL', FUZZING, () => {
  test('any query is answered or refused, at any endpoint and with any parameters', () => {
    const value = fc.oneof(
      number,
      duration,
      oneOf('60 60.5 1970-01-01T00:01:00Z 0000-01-01T00:00:00Z 9223372036854775807'),
    );
    const more = fc.dictionary(oneOf('start end time since step limit direction name match'), fc.oneof(value, label), {
      maxKeys: 2,
    });
    const endpoint = fc.oneof(oneOf('query query_range'), oneOf(`${Object.keys(ENDPOINTS).join(' ')} tail`));
    return fuzz(fc.tuple(query, lines, more, endpoint), 60, ([query, entries, more, endpoint]) =>
      expect(call(storeOf(entries), { query, ...more }, endpoint as never)).resolves.toBeOneOf([
        expect.any(Object),
        undefined,
      ]),
    );
  });

  test('a count is the number of lines that the same log query gives', () =>
    fuzz(fc.tuple(logs, lines), 80, async ([query, entries]) => {
      const store = storeOf(entries);
      const listed = await call(store, { query: `${query} |__error__=""` });
      const counted = await call(store, { query: `sum(count_over_time(${query} |__error__="" [1m]))` }, 'query');
      expect(counted && Number(counted.data.result[0]?.value[1] ?? 0)).toBe(
        listed?.data.result.flatMap(({ values }) => values).length,
      );
    }));

  test('each point of a range is what an instant query gives there', () =>
    fuzz(fc.tuple(metric, lines), 60, async ([query, entries]) => {
      const store = storeOf(entries);
      const range = await call(store, { query });
      const instant = await call(store, { query, time: '40' }, 'query');
      // Which of two equal series topk keeps is not defined.
      if (!range || instant.data.resultType === 'scalar' || /topk|bottomk/.test(query)) return;
      const rounded = (metric, value) => `${labelsKey(metric)} ${Number(value).toPrecision(9)}`;
      const atPoint = range.data.result.flatMap(({ metric, values }) =>
        values.filter(([at]) => at === 40).map(([, value]) => rounded(metric, value)),
      );
      expect(atPoint.sort()).toEqual(instant.data.result.map(({ metric, value }) => rounded(metric, value[1])).sort());
    }));

  test('a query is read in linear time', () =>
    fuzz(pumpOf(queryPiece), 12, async (pump) =>
      expect(await growthOf(pump, 4_990, (text) => call(storeOf([]), { query: `{app="a"}${text}` }))).toBe('linear'),
    ));

  test('a pattern is compiled in linear time', () =>
    fuzz(pumpOf(textPiece), 12, async (pump) =>
      expect(await growthOf(pump, 4_980, (text) => call(storeOf([]), { query: `{app="a"} |~ \`${text}\`` }))).toBe(
        'linear',
      ),
    ));

  test('a line is read in linear time', () =>
    fuzz(pumpOf(linePiece), 12, async (pump) =>
      expect(
        await growthOf(pump, 40_000, (text) => {
          const store = storeOf([text, `{"a":"${text}"}`].map((line) => [1, line, 'x']));
          return call(store, { query: '{app="a"} | json | logfmt | a > 1s or n > 1' });
        }),
      ).toBe('linear'),
    ));
});
