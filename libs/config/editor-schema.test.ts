import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { afterAll, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { shipped } from '#libs/base';
import { catalogs } from '#libs/sources';
import { readTeam } from '#libs/team';
import { editorSchema, readPolicy } from './policy-file.ts';

const directory = mkdtempSync(join(tmpdir(), 'opsgate-schema-'));
afterAll(() => rmSync(directory, { recursive: true, encoding: 'utf8' }));

const schema = JSON.parse(readFileSync(shipped('opsgate.schema.json'), 'utf8'));
const accepts = new Ajv({ validateFormats: false }).compile(schema);

function read(value) {
  writeFileSync(join(directory, 'policy.txt'), stringify(value));
  return readPolicy(join(directory, 'policy.txt'), catalogs);
}

/** Every key that the schema names, with a value that holds it and nothing else. */
function* keysOf(shape, path: string[] = [], wrap = (value) => value) {
  for (const option of shape.anyOf ?? []) yield* keysOf(option, path, wrap);
  if (shape.items) yield* keysOf(shape.items, [...path, '0'], (value) => wrap([value]));
  if (shape.additionalProperties) yield* keysOf(shape.additionalProperties, [...path, 'x'], (x) => wrap({ x }));
  for (const [key, inner] of Object.entries<{ description?: string }>(shape.properties ?? {})) {
    yield { path, key, description: inner.description, wrap };
    yield* keysOf(inner, [...path, key], (value) => wrap({ [key]: value }));
  }
}
const keys = [...keysOf(schema)];

const pages = [
  'README.md',
  ...readdirSync(shipped('docs'), { recursive: true, encoding: 'utf8' }).map((name) => `docs/${name}`),
];
const examples = pages
  .filter((page) => page.endsWith('.md'))
  .flatMap((page) =>
    [...readFileSync(shipped(page), 'utf8').matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => [page, parse(text)]),
  )
  .filter(([, value]) => Object.keys(value).some((key) => key !== 'version' && key in schema.properties));

test('opsgate.schema.json is current; dev/scripts/generate-schema.ts writes it', () => {
  expect(schema).toEqual(editorSchema(catalogs));
});

test('every key has a description', () => {
  expect(keys.length).toBeGreaterThan(60);
  expect(keys.filter(({ description }) => !description).map(({ path, key }) => [...path, key].join('.'))).toEqual([]);
});

test("an editor accepts the manual's examples", () => {
  expect(examples.length).toBeGreaterThan(10);
  for (const [page, value] of examples) expect(accepts(value) ? [] : accepts.errors, page).toEqual([]);
});

test.each([{ grants: { lokki: [] } }, { actions: { 'zone:create': 'allowed' } }, { approval: { secondPerson: 'no' } }])(
  'an editor marks %j',
  (value) => expect(accepts(value)).toBe(false),
);

test('every key, misspelt, is refused by an editor and by name, with or without a value', () => {
  for (const [index, { path, key, wrap }] of keys.entries()) {
    const value = wrap({ [`${key}z`]: index % 2 === 0 ? null : 1 });
    expect(accepts(value)).toBe(false);
    expect(() => read(value)).toThrow(`${[...path, key].join('.')}z: Unknown key. Did you mean ${key}?`);
  }
});

test.each([
  ['descripton: d', ':3: descripton: Unknown key. Did you mean description?'],
  ['description: { en: a, ko: b, kr: c }', ':3: description.kr: Unknown key'],
  [
    'description: d\nparams:\n  a: { type: string, patern: x }',
    ':5: params.a.patern: Unknown key. Did you mean pattern?',
  ],
  ['description: d\nparams:\n  a: { typ: string }', ':5: params.a.typ: Unknown key. Did you mean type?'],
  ['description: d\nparams:\n  a: { type: integer, pattern: x }', ':5: params.a.pattern: Unknown key'],
  ['description: d\nphrase:', ':4: phrase: Unknown key. Did you mean phrases?'],
])('a team recipe with %j has one fault, with its line', (text, message) => {
  writeFileSync(join(directory, 'recipe.yaml'), `name: a\nprogram: return 1\n${text}`);
  const reading = () => readTeam({ OPSGATE_TEAM_DIR: directory });
  expect(reading).toThrow(message);
  expect(reading).toThrow(/^[^\n]*$/);
});
