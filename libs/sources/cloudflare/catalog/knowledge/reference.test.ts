import { readFileSync } from 'node:fs';
import { buildSchema, parse, validate } from 'graphql';
import { beforeAll, describe, expect, test } from 'vitest';
import { knowledge } from './questions.ts';

const referenceData = process.env.OPSGATE_REFERENCE_DATA;
const sheets = Object.values(knowledge.sheets).join('\n');

describe.skipIf(!referenceData)("against Cloudflare's published schema", () => {
  let schema;
  beforeAll(() => {
    schema = buildSchema(readFileSync(`${referenceData}/cloudflare/graphql/schema.graphql`, 'utf8'), {
      assumeValid: true,
    });
  });

  test('every query in a sheet is valid', () => {
    const queries = [...sheets.matchAll(/`(query.*?)`/gs)].map(([, query]) => query);
    // An outline such as `dataset(filter:{date_geq},limit){sum{requests}}` is written out as a model would.
    const outlines = [...sheets.matchAll(/(\w+)\(filter:\{([\w,]+)\},limit\)(\{.*\})/g)].map(
      ([, dataset, keys, fields]) => {
        const owner = dataset.startsWith('http') ? 'zones' : 'accounts';
        return `{viewer{${owner}{${dataset}(filter:{${keys.replaceAll(/\w+/g, '$&:""')}},limit:1)${fields}}}}`;
      },
    );
    expect(outlines).not.toEqual([]);
    expect(queries).not.toEqual([]);
    queries.push(...outlines);
    expect(queries.flatMap((query) => validate(schema, parse(query)).map(({ message }) => message))).toEqual([]);
  });

  test.each([
    ['analytics', 'ZoneHttpRequestsAdaptiveGroupsDimensions'],
    ['waf', 'ZoneFirewallEventsAdaptiveGroupsDimensions'],
  ])('every dimension that the %s sheet lists is one of %s', (topic, type) => {
    const fields = schema.getType(type).getFields();
    const listed = /Dimensions, also filters: (.*)\./.exec(knowledge.sheets[topic]!)![1]!.replaceAll(/ \(.*?\)/g, '');
    expect(listed.split(' ').filter((name) => !(name in fields))).toEqual([]);
  });
});
