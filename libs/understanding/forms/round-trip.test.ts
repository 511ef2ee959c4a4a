import { isDeepStrictEqual } from 'node:util';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findFault, readComparison, readPeriod, sayForm, takesWindow } from '#libs/forms';
import { catalogs } from '#libs/sources';
import { subjectsOf } from '#libs/sources/kit';
import { fuzz, FUZZING } from '#test/fuzz';
import { createFormParser } from './parser.ts';

const subjects = subjectsOf(catalogs);
const parse = createFormParser(subjects);

const PERIODS = [
  'yesterday',
  'last 3 hours',
  'last week',
  'since Monday',
  'December 30',
  'yesterday 14:00 to 17:00',
].map(readPeriod);
const STEPS = ['the period before', '1 week earlier', 'last month'].map(readComparison);
const SAMPLES = {
  host: ['api.example.com'],
  ip: ['203.0.113.7', '198.51.100.0/24', '2001:db8::1'],
  path: ['/', '/login', '/api/v1/Users', '/검색 결과'],
  email: ['ops@example.com'],
  pair: ['utm_source=news'],
  asn: ['64500'],
  status: ['404', '5xx'],
  id: ['8c55d1e2f3a04b97'],
};
/** Values that are also words of the grammar, or that tidying would change. */
const TEXTS = ['media-assets', 'not by top 5', 'Ｆｕｌｌ，width', "it's yesterday", 'a·b'];

const withoutUndefined = (form) => JSON.parse(JSON.stringify(form));
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const some = (items, maxLength) => fc.uniqueArray(fc.constantFrom(...items), { minLength: 1, maxLength });
const condition = (field, ops, values) =>
  fc.record({ field: fc.constant(field), op: fc.constantFrom(...ops), values, not: maybe(fc.constant(true)) });
const number = fc
  .oneof(fc.integer({ min: 1, max: 2_000 }), fc.constantFrom(12_345, 1_500_000, 2.25e9, 1e12))
  .map((value) => [value]);

function conditionOn([name, { type = 'text', values, open, literals = [] }]) {
  if (type === 'flag')
    return fc.record({ field: fc.constant(name), op: fc.constant('is'), values: some(['on', 'off'], 1) });
  if (type === 'time') return condition(name, ['within'], some(PERIODS, 1));
  if (type === 'number') return condition(name, ['is', 'over', 'atLeast', 'under', 'atMost'], number);
  const shaped = literals.flatMap((shape) => SAMPLES[shape] ?? []);
  return fc.oneof(
    ...(values ? [condition(name, ['is'], some(Object.keys(values), 3))] : []),
    ...(shaped.length > 0 ? [condition(name, ['is'], some(shaped, 2))] : []),
    ...(!values || open ? [condition(name, ['is', 'contains', 'startsWith', 'endsWith'], some(TEXTS, 2))] : []),
    ...(values && Object.hasOwn(values, 'off') ? [] : [condition(name, ['set'], fc.constant([]))]),
  );
}

function formOf(subject) {
  const isDataset = subject.kind === 'dataset';
  const fields = Object.keys(subject.fields);
  const scope = subject.scope
    ? maybe(fc.oneof(fc.constant('all'), some(['example.com', 'api.example.org'], 2)))
    : fc.constant(undefined);
  const window = takesWindow(subject) ? maybe(fc.constantFrom(...PERIODS)) : fc.constant(undefined);
  if (subject.kind === 'report') {
    const parts = fields.filter((name) => name !== subject.scope);
    const show = parts.length > 0 ? maybe(some(parts, 2)) : fc.constant(undefined);
    return fc.record({ of: fc.constant(subject.name), scope, show, window }).map(withoutUndefined);
  }
  const figures = isDataset ? Object.keys(subject.measures) : ['count'];
  const conditioned = Object.entries(subject.fields).filter(([name]) => name !== subject.time);
  const conditions = (maxLength) =>
    fc.uniqueArray(fc.constantFrom(...conditioned).chain(conditionOn), {
      minLength: 1,
      maxLength,
      selector: ({ field }) => field,
    });
  const threshold = fc.record({
    field: fc.constantFrom(...figures),
    op: fc.constantFrom('is', 'over', 'atLeast', 'under', 'atMost'),
    values: number,
  });
  return fc
    .record({
      of: fc.constant(subject.name),
      scope,
      show: maybe(some(isDataset ? figures : fields, 3)),
      where: maybe(conditions(3)),
      by: maybe(some(fields, 2)),
      having: maybe(threshold.map((each) => [each])),
      order: maybe(
        fc.record({
          by: maybe(fc.constantFrom(...(isDataset ? figures : fields))),
          direction: fc.constantFrom('asc', 'desc'),
        }),
      ),
      top: maybe(fc.integer({ min: 1, max: 1_000 })),
      count: maybe(fc.constant(true)),
      window,
      ...(isDataset && {
        share: maybe(conditions(2)),
        grain: maybe(fc.constantFrom('auto', '5m', '1h', '1d', '1w', '1mo')),
        compare: maybe(fc.constantFrom(...STEPS)),
      }),
    })
    .map(withoutUndefined)
    .filter((form) => !findFault(form, subject));
}

describe.each(subjects.map((subject) => [subject.name, subject]))('%s', (_, subject) => {
  test('a form that is said in words is read back as the same form', FUZZING, () =>
    fuzz(fc.tuple(formOf(subject), fc.constantFrom('en', 'ko')), 12, ([form, language]) => {
      const said = sayForm(form, subject, language);
      expect({ said, form: parse(said).form }).toEqual({ said, form });
    }),
  );

  test('a condition that has a name of its own is read back, negated and as a share too', () => {
    const ofPhrases = (subject.phrases ?? []).flatMap(({ means }) => means.where ?? []);
    const ofValues = Object.entries(subject.fields).flatMap(([field, { values = {} }]) =>
      Object.keys(values)
        .slice(0, 2)
        .map((value) => ({ field, op: 'is', values: [value] })),
    );
    const forms = (subject.kind === 'dataset' ? [...ofPhrases, ...ofValues] : [])
      .flatMap((each) => [{ where: [each] }, { where: [{ ...each, not: true }] }, { share: [each] }])
      .map((parts) => ({ of: subject.name, ...parts }))
      .filter((form) => !findFault(form, subject));
    const misread = forms.flatMap((form) =>
      ['en', 'ko']
        .map((language) => sayForm(form, subject, language))
        .filter((said) => !isDeepStrictEqual(parse(said).form, form)),
    );
    expect(misread).toEqual([]);
  });

  test('each of its examples is read as a question about it', () => {
    const examples = subject.examples.flatMap(({ en, ko }) => [en, ko]);
    expect(examples.filter((example) => parse(example).form?.of !== subject.name)).toEqual([]);
  });
});
