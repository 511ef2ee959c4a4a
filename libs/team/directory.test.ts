import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readTeam } from './directory.ts';
import { paramsSchema } from './recipe.ts';

const RECIPE = `name: order_state
description: One order
params:
  code: { type: string, pattern: "[A-Z]{2}[0-9]+", case: upper }
  hours: { type: hours, default: 24 }
phrases: ["order {code}"]
program: |
  const asked = params.code;
  return { asked };
`;

function read(files) {
  const directory = mkdtempSync(join(tmpdir(), 'opsgate-team-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return readTeam({ OPSGATE_TEAM_DIR: directory });
}

test('notes and recipes read the same as Windows saves them, and hidden files are left out', () => {
  const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const clean = read({ 'glossary.md': '# Words\n\n방: a room\n', 'recipes/order.yaml': RECIPE });
  expect(clean).toMatchObject({ notes: '# Words\n\n방: a room', recipes: [{ name: 'team.order_state' }] });
  expect(
    read({ 'Glossary.MD': windows('# Words\n\n방: a room\n'), 'order.YML': windows(RECIPE), '._order.yaml': '\0' }),
  ).toEqual(clean);
});

test('parameters are typed, defaulted and matched whole', () => {
  const schema = paramsSchema(read({ 'order.yaml': RECIPE }).recipes[0]);
  expect(schema.parse({ code: ' ab12 ' })).toEqual({ code: 'AB12', hours: 24 });
  for (const params of [{}, { code: "AB12' OR 1=1" }, { code: 'AB12', hours: -1 }, { code: 'AB12', more: 1 }]) {
    expect(schema.safeParse(params).success, JSON.stringify(params)).toBe(false);
  }
});

test('values and defaults keep their spelling, and a number is still a number', () => {
  const values = ['1.10', '007', '0x1F', '1e3', '+82', '9007199254740993', 'True', 'NULL', '.inf', '404', 'false'];
  const params = `  v: { type: enum, values: [${values.join(', ')}], default: 1.10 }
  zip: { type: string, default: 04524 }
  top: { type: integer, default: 010 }
  hours: { type: hours, default: 1.50 }`;
  const [recipe] = read({ 'order.yaml': RECIPE.replace(/ {2}hours.*/, params) }).recipes;
  expect(recipe.params.v.values).toEqual(values);
  expect(paramsSchema(recipe).parse({ code: 'AB1' })).toMatchObject({ v: '1.10', zip: '04524', top: 10, hours: 1.5 });
});

test.each([
  ['type: hours', 'type: Hours', 'order.yaml:5: params.hours.type: Use string, integer, enum or hours, in lower case'],
  ['hours, default: 24', 'enum, values: [state: open]', 'order.yaml:5: params.hours.values.0: Give a word'],
  ['hours, default: 24', 'integer, default: 1.000', 'order.yaml:5: params.hours.default: 1.000 could mean 1 or 1000'],
  ['One order', '!urgent orders', 'order.yaml:2: Put a value that starts with ! in quotes'],
  ['return { asked };', 'return { asked ;', 'order.yaml:9: program: '],
  ['const asked =', 'const = ', 'order.yaml:8: program: '],
  ['order {code}', 'order {cdoe}', 'order.yaml:6: phrases.0: {cdoe} is not one of the params'],
  ['order {code}', 'orders', 'order.yaml:6: phrases.0: The phrase lacks {code}'],
  ['type: hours', 'type: days', 'order.yaml:5: params.hours.type'],
  ['[0-9]+', '[0-9+', 'order.yaml:4: params.code.pattern: Not a regular expression'],
  ['phrases:', 'phrase:', 'order.yaml:6: phrase: Unknown key. Did you mean phrases?'],
])('changing %j to %j is reported with its line', (before, after, message) => {
  expect(() => read({ 'order.yaml': RECIPE.replace(before, after) })).toThrow(message);
});

test('a name defined twice, and notes that would crowd a prompt, are refused', () => {
  expect(() => read({ 'a.yaml': RECIPE, 'b.yaml': RECIPE })).toThrow(/b\.yaml:1: name: .*a\.yaml already defines/);
  expect(() => read({ 'long.md': 'word '.repeat(2_000) })).toThrow('room for 8000');
});
