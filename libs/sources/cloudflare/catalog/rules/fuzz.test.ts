import * as fc from 'fast-check';
import { assert, describe, expect, test } from 'vitest';
import { damaged, fuzz, FUZZING, growthOf, joined, oneOf, pieceOf, pumpOf, textOf } from '#test/fuzz';
import { classify } from './index.ts';
import { readRoutes } from './routes.ts';

const ID = '023e105f4ecef8ad9ca31a8372d0c353';
const BASE = 'https://api.example/client/v4';

const piece = pieceOf(
  oneOf(String.raw`/ / // . .. ../ ./ %2e %2F %00 % \ ; ? & = # @ : ␣ a 1 v1 - _ 한글 client/v4 https:`),
  oneOf(
    `${ID} zones accounts user tokens token objects values secrets export zaraz graphql undefined a=1& jurisdiction=`,
  ),
);
const parameter = fc.oneof(
  { arbitrary: oneOf(`${ID} ${ID} a1 ssl`), weight: 4 },
  { arbitrary: textOf(piece, 3), weight: 1 },
);
const route = fc
  .constantFrom(...readRoutes.map(({ template }) => template))
  .chain((template) => joined(...template.split(/(\{\w+\})/).map((part) => (part.startsWith('{') ? parameter : part))));
const spelled = joined(fc.constantFrom('', '', ' ', '/client/v4'), route, fc.constantFrom('', '', '/', '?a=1'));
const path = fc.oneof(spelled, damaged(spelled, piece), joined(spelled, textOf(piece, 4)), textOf(piece));
const query = fc.option(fc.dictionary(textOf(piece, 2), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 }), { freq: 2 });

/** What a server that decodes, merges slashes and resolves dots would route by. */
function normalForm(text: string) {
  const decoded = decodeURIComponent(text.trim().split('?')[0]!).normalize('NFKC');
  const { pathname } = new URL(`https://api.example/${decoded}`.replace(/(?<!:)\/+/g, '/'));
  return pathname.replace(/^\/client\/v4(?=\/)|\/$/g, '');
}

const graphqlPiece = pieceOf(
  oneOf(`{ } ( ) [ ] : , $a " """ # ... ...F @skip(if:true) ␣ a: 1 viewer{ zones{ query mutation on OR: AND:[{ date:"2026-09-15"
    fragment␣F␣on␣Query{ a(filter:{ date_in:[ "2026-09-15" datetime_geq: }]`),
);
const { filter } = fc.letrec<{ filter: string }>((tie) => ({
  filter: fc.oneof(
    { maxDepth: 4 },
    joined(
      '{',
      oneOf('date datetime datetimeHour datetimeFiveMinutes cpuTime'),
      oneOf(': _geq: _gt: _lt: _leq: _in: _neq:'),
      oneOf('"2026-09-15" "2026-09-15T10:30:00+09:00" "+275760-09-13" "어제" ["2026-09-15"] [] {} null 1e999 $a'),
      '}',
    ),
    joined('{', oneOf('OR AND'), ':[', tie('filter'), tie('filter'), ']}'),
  ),
}));
const document = joined(`{viewer{zones(filter:{zoneTag:"${ID}"}){a(limit:1,filter:`, filter, '){count}}}}');
const graphql = (text: string, variables?: unknown) =>
  classify({ method: 'POST', path: '/graphql', body: { query: text, variables } });

describe('a call', FUZZING, () => {
  test('is a read only as a GET whose normal form is that same allowed route', () =>
    fuzz(fc.record({ method: oneOf('GET GET GET ␣get POST PUT DELETE GET␣/'), path, query }), 2_000, (call) => {
      const classified = classify(call);
      expect(classified.summary).toMatch(/^\P{Cc}{0,300}$/u);
      if (classified.class === 'forbidden') return;
      assert(classified.class === 'read' && classified.read.kind === 'rest');
      const { path: sent, route } = classified.read;
      expect(call.method.trim().toUpperCase()).toBe('GET');
      expect(normalForm(call.path)).toBe(sent);
      expect(new URL(BASE + sent).href).toBe(BASE + sent);
      expect(classify({ path: sent })).toMatchObject({ class: 'read', read: { route } });
    }));

  test('is a GraphQL read only when each dataset has a span of time', () => {
    const text = fc.oneof(document, damaged(document, graphqlPiece), textOf(graphqlPiece));
    return fuzz(fc.tuple(text, fc.jsonValue({ maxDepth: 2 })), 800, ([query, a]) => {
      const classified = graphql(query, { a });
      if (classified.class === 'forbidden') return;
      assert(classified.class === 'read' && classified.read.kind === 'graphql');
      for (const { spans } of classified.read.datasets) {
        expect(spans).not.toEqual([]);
        expect(spans.filter(({ from, to }) => !(Number.isFinite(from) && from < to))).toEqual([]);
      }
    });
  });

  test('is classed in linear time by its path', () =>
    fuzz(pumpOf(piece), 200, async (pump) =>
      expect(
        await growthOf(pump, 7_990, (text) => [classify({ path: text }), classify({ path: `/zones?${text}` })]),
      ).toBe('linear'),
    ));

  test('is classed in linear time by its GraphQL', () =>
    fuzz(pumpOf(graphqlPiece), 100, async (pump) =>
      expect(await growthOf(pump, 40_000, (text) => graphql(`{${text}`))).toBe('linear'),
    ));
});
