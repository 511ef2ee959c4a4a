import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { shipped } from '#libs/base';
import { fieldsOf, startEverySource } from '#test/every-source';
import { startSystem } from '#test/system';

const lines = readFileSync(shipped('test/data/release-0.1/recipes.jsonl'), 'utf8').trim().split('\n');
const released = lines.map((line) => JSON.parse(line));

let sources, system;
beforeAll(async () => {
  sources = await startEverySource();
  system = await startSystem(sources);
});
afterAll(() => Promise.all([system.stop(), sources.stop()]));

const pathOf = (field) => field.slice(0, field.lastIndexOf(': '));

/** The released fields that the data lacks, or has with another type. It may have more. */
function lostFields(fields, data) {
  const present = fieldsOf(data);
  const paths = present.map(pathOf);
  return fields.filter(
    (field) => !(field.endsWith(': null') ? paths.includes(pathOf(field)) : present.includes(field)),
  );
}

/** A window that ends now may hold no events today, and then its lists are empty. */
function isInEmptyList(field, { data, evidence }) {
  const list = field.split('[]', 1)[0];
  return evidence.windows.length > 0 && data[list.slice(1)]?.length === 0;
}

test.each(released)('$recipe keeps the fields that opsgate 0.1 gave (%$)', async ({ fields, programs, messages }) => {
  const faults = {};
  let isWholeOnce = false;
  for (const asked of [...programs, ...messages]) {
    const result = await (programs.includes(asked) ? system.run(asked) : system.ask(asked));
    if (result.status !== 'answered') {
      faults[asked] = result.text;
      continue;
    }
    const lost = lostFields(fields, result.data);
    isWholeOnce ||= lost.length === 0;
    if (!lost.every((field) => isInEmptyList(field, result))) faults[asked] = lost;
  }
  expect(faults).toEqual({});
  expect(isWholeOnce).toBe(true);
});

test('a field that is renamed, or of another type, counts as lost', () => {
  const fields = fieldsOf({ zones: [{ zone: 'a.test', requests: 1, host: null }] });
  expect(lostFields(fields, { zones: [{ zone: 'b.test', requests: 2, host: 'www', more: true }] })).toEqual([]);
  expect(lostFields(fields, { zones: [{ name: 'a.test', requests: '1' }] })).toEqual([
    '.zones[].zone: string',
    '.zones[].requests: number',
    '.zones[].host: null',
  ]);
});
