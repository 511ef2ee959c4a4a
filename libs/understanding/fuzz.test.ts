import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MAX_TEXT_CHARS } from '#libs/messages';
import { catalogs } from '#libs/sources';
import { damaged, fuzz, FUZZING, growthOf, joined, oneOf, pieceOf, pumpOf, textOf } from '#test/fuzz';
import { general } from './phrasing/general.ts';
import { expandPhrases } from './terms/lexicon.ts';
import { createMatcher } from './matcher.ts';
import { timingWarnings } from './schedule-warnings.ts';

const match = createMatcher(catalogs, [
  {
    name: 'team.room',
    phrases: ['room {code}', '{code} 방 {hours}시간 상태'],
    params: { code: { type: 'string' }, hours: { type: 'hours' } },
  },
]);
const recipes = catalogs.flatMap(({ recipes }) => recipes);
const schemas = new Map(
  catalogs
    .flatMap(({ recipes, changes }) => [...recipes, ...(changes?.recipes ?? [])])
    .map(({ name, params }) => [name, params]),
);

const literal =
  oneOf(`example.com www.example.org 예시.한국 https://example.com/a?b=1 /login 203.0.113.7 2001:db8::1 a@b.co "v=spf1"
  0 1 24 1.5 99999999999999999999 24h 2026-09-15 10:30 a=b A4BX`);
const phrases = [...catalogs.map(({ phrasing }) => phrasing), general].map(({ vocabulary }) =>
  // By meaning first, so that a meaning with thousands of spellings does not crowd out the rest.
  [...Map.groupBy(expandPhrases(vocabulary), ([, meaning]) => meaning).values()],
);
const phrase = fc
  .tuple(fc.constantFrom(...phrases.flat()), fc.nat(), literal)
  .map(([spellings, pick, value]) =>
    spellings[pick % spellings.length]![0].replace(/^-/, '').replace(/\{\w+\}/g, value),
  );
const sign = oneOf(`. , ? ! : - _ * " ' ( ) < > | / @ = + a 1 가 ㅋ :a: -> 방 room␣`);
const piece = pieceOf(joined(phrase, ' '), joined(phrase, oneOf('␣ ␣ , .␣')), phrase, joined(literal, ' '), sign);
const example = fc.constantFrom(...recipes.flatMap(({ example }) => Object.values(example)));
const previous = fc.option(
  example.map((text) => match(text).recipe),
  { nil: undefined, freq: 2 },
);

const UNITS = {
  m: 1 / 60,
  분: 1 / 60,
  ' minutes': 1 / 60,
  h: 1,
  시간: 1,
  ' hours': 1,
  d: 24,
  일: 24,
  ' days': 24,
  주: 168,
  ' weeks': 168,
};

describe('a message', FUZZING, () => {
  test('gets one classification, and any recipe in it gets parameters that it takes', () => {
    const message = fc.oneof(textOf(piece, 8), damaged(example, piece), joined(example, ' ', piece));
    return fuzz(fc.tuple(message, previous), 150, ([text, before]) => {
      const classification = match(text, before);
      expect(match(text, before)).toEqual(classification);
      const { name = 'team.room', params } = classification.recipe ?? {};
      if (name === 'team.room') return;
      expect(schemas.get(name)?.safeParse(params)).toMatchObject({ success: true });
      expect(classification.intent).toBe(recipes.some((recipe) => recipe.name === name) ? 'read' : 'write');
    });
  });

  test('that names a period is answered for that period, or by no recipe', () => {
    const amount = fc.oneof(
      fc.nat(120),
      fc.nat(),
      fc.nat(9_999).map((tenths) => tenths / 10),
    );
    const spelling = fc.constantFrom<(count: number) => string>(
      String,
      (count) => count.toLocaleString('en'),
      (count) => `0${count}`,
      (count) => String(count).replace(/\d/g, (digit) => String.fromCharCode(0xff10 + Number(digit))),
      (count) => String(count).replace(/^0\./, '.'),
      (count) => String(count).replace('.', ','),
    );
    const frame = fc.constantFrom(
      'example.com traffic, last #',
      'example.com 최근 # 트래픽',
      '# example.com 캐시 절감율',
      'top paths example.com #',
    );
    return fuzz(
      fc.tuple(amount, spelling, fc.constantFrom(...Object.entries(UNITS)), frame),
      200,
      ([count, spell, [unit, hours], text]) => {
        const { recipe } = match(text.replace('#', spell(count) + unit));
        if (!recipe) return;
        expect(recipe.params).toEqual({ zone: 'example.com', hours: expect.closeTo(count * hours, 6) });
      },
    );
  });

  test('is read in linear time', () =>
    fuzz(pumpOf(piece), 5, async (pump) => expect(await growthOf(pump, MAX_TEXT_CHARS, match)).toBe('linear')));

  test('that gives an order is read in linear time', () => {
    const read = (text) => [match(`add ${text}`), timingWarnings(text)];
    return fuzz(pumpOf(fc.oneof(piece, pieceOf(sign))), 4, async (pump) =>
      expect(await growthOf(pump, MAX_TEXT_CHARS - 4, read)).toBe('linear'),
    );
  });

  test('of signs is read in linear time', () =>
    fuzz(pumpOf(pieceOf(sign)), 4, async (pump) => expect(await growthOf(pump, MAX_TEXT_CHARS, match)).toBe('linear')));
});
