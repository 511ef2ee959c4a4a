import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fuzz, FUZZING } from '#test/fuzz';
import { ruleTest } from '../../../../../demo/cloudflare/analytics/rule-test.ts';
import { defined } from '../actions/definition.ts';
import { blockVisitors } from '../actions/firewall.ts';
import { joinParts, readParts, writeClause } from './clauses.ts';
import { sayExpression } from './say.ts';

const SYNTAX = ['"', '\\', '\\"', ')', '(', ' or true', ' and ', '||', 'r#"', '"#', '{', '}', '$&', '*', ' ', '한'];
const hostile = fc.string({ unit: fc.oneof(fc.constantFrom(...SYNTAX), fc.string({ unit: 'binary', maxLength: 1 })) });
const given = fc.tuple(
  fc.oneof(
    fc.record({ by: fc.constant('userAgent'), value: hostile }),
    fc.record({ by: fc.constant('ip'), value: fc.oneof(fc.ipV4(), fc.ipV6(), hostile) }),
    fc.record({ by: fc.constant('ip'), value: fc.tuple(fc.ipV6(), fc.nat(128)).map((range) => range.join('/')) }),
    fc.record({ by: fc.constantFrom('asn', 'country'), value: fc.oneof(fc.constantFrom('AS1', 'kr'), hostile) }),
  ),
  fc.record(
    { path: hostile.map((text) => `/${text}`), hosts: fc.array(fc.domain(), { maxLength: 2 }) },
    { requiredKeys: [] },
  ),
);
const accepted = given
  .map(([visitor, place]) => blockVisitors.args.safeParse({ zoneId: 'z', mode: 'block', ...visitor, ...place }).data)
  .filter(Boolean);
const clauses = fc
  .tuple(accepted, fc.option(fc.nat(), { nil: undefined }))
  .map(([{ by, value, hosts, path }, endsAt]) => defined({ by, value, hosts, path, endsAt }));
const RUNS = 150;

describe('a clause', FUZZING, () => {
  test('has arguments of one spelling, which parses to itself', () =>
    fuzz(accepted, RUNS, (args) => expect(blockVisitors.args.parse(args)).toEqual(args)));

  test("is read back from its rule as it was given, and others' parts as they were written", () => {
    const theirs = fc.constantFrom('ssl', '(ip.src eq 192.0.2.1 or ssl)', 'ip.src ne 192.0.2.1', 'x eq r#"a" or b"#');
    const part = fc.oneof(
      clauses.map((clause) => ({ text: writeClause(clause), clause })),
      theirs.map((text) => ({ text, clause: undefined })),
    );
    return fuzz(fc.array(part, { minLength: 1, maxLength: 4 }), RUNS, (parts) =>
      expect(readParts(joinParts(parts))).toEqual(parts),
    );
  });

  test("keeps a hostile user agent and path as text for the demo's own evaluator", () =>
    fuzz(
      accepted.filter(({ by }) => by === 'userAgent'),
      RUNS,
      ({ by, value, path }) => {
        const matches = ruleTest(writeClause({ by, value, path }));
        const request = { userAgent: `x${value}x`, clientRequestPath: path };
        const others = [
          { ...request, userAgent: '' },
          { ...request, clientRequestPath: '' },
        ];
        expect([request, ...others].map(matches)).toEqual([true, false, path === undefined]);
      },
    ));
});

test('a list of rules says the shared rule in words', () => {
  const timed = writeClause({ by: 'ip', value: '203.0.113.45', path: '/api/*', endsAt: 1_793_696_400 });
  expect(sayExpression(`${timed} or ${writeClause({ by: 'asn', value: '64500' })}`, 'en')).toBe(
    '(IP 203.0.113.45 and /api/* and until 2026-11-03 09:00 UTC) or ASN 64500',
  );
});
