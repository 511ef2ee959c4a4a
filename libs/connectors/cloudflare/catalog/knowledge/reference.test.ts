import { readFileSync } from 'node:fs';
import { buildSchema, parse, validate } from 'graphql';
import { beforeAll, describe, expect, test } from 'vitest';
import { knowledge } from './index.ts';

const referenceData = process.env.OPSGATE_REFERENCE_DATA;
const sheets = Object.values(knowledge.sheets).join('\n');

describe.skipIf(!referenceData)("against Cloudflare's published schema", () => {
  let sdl;
  beforeAll(() => {
    sdl = readFileSync(`${referenceData}/cloudflare/graphql/schema.graphql`, 'utf8');
  });

  test('every query in a sheet is valid', () => {
    const schema = buildSchema(sdl, { assumeValid: true });
    const queries = [...sheets.matchAll(/`(query.*?)`/gs)].map(([, query]) => query);
    expect(queries).not.toEqual([]);
    expect(queries.flatMap((query) => validate(schema, parse(query)).map(({ message }) => message))).toEqual([]);
  });

  test.each([
    ['analytics', 'ZoneHttpRequestsAdaptiveGroupsDimensions'],
    ['waf', 'ZoneFirewallEventsAdaptiveGroupsDimensions'],
  ])('every dimension that the %s sheet lists is one of %s', (topic, type) => {
    const fields = new RegExp(`^type ${type} \\{.*?^\\}`, 'ms').exec(sdl)![0];
    const listed = /Dimensions, also filters: (.*)\./.exec(knowledge.sheets[topic]!)![1]!.replaceAll(/ \(.*?\)/g, '');
    expect(listed.split(' ').filter((name) => !fields.includes(`  ${name}: `))).toEqual([]);
  });
});
