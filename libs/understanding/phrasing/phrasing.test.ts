import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { phraseKey, expandPhrases } from '../terms/lexicon.ts';
import { FROM_SOURCES } from './concepts.ts';
import { general } from './general.ts';
import { parseConcepts } from './term.ts';

const phrasings = [general, ...catalogs.map(({ phrasing }) => phrasing)];
const phrases = phrasings.flatMap(({ vocabulary }) => expandPhrases(vocabulary));
const patterns = phrasings.flatMap((phrasing) => Object.values(phrasing.patterns).flat());
const LITERALS = 'zone host parent homePage ip url path wildcard email quote pair figure unknown appTrouble';

test('no phrase is empty or has two meanings', () => {
  const byKey = Map.groupBy(phrases, ([phrase]) => phraseKey(phrase));
  const clashes = [...byKey].filter(([key, uses]) => !key || new Set(uses.map(([, meaning]) => meaning)).size > 1);
  expect(clashes).toEqual([]);
});

test('every concept that a rule names can occur in a message', () => {
  const known = new Set(
    parseConcepts(`${LITERALS} ${phrases.map(([, meaning]) => meaning.replace(/[=*]\S*/g, '')).join(' ')}`),
  );
  const named = [
    ...patterns.flatMap(({ needs, allows, takes = {} }) => [needs, allows, ...Object.values(takes)]),
    FROM_SOURCES,
    ...phrasings.flatMap(({ marks, jargon, scope = {} }) => [marks, jargon, ...Object.values(scope)]),
    ...phrasings.flatMap(({ suggestions = [] }) => suggestions.map(({ needs }) => needs)),
    ...phrasings.flatMap(({ topics }) => Object.values(topics)),
  ];
  expect(named.flatMap((concepts) => parseConcepts(concepts)).filter((concept) => !known.has(concept))).toEqual([]);
});

test.each(catalogs)('the patterns of $name take only parameters that its recipes have', ({ recipes, phrasing }) => {
  expect(Object.keys(phrasing.patterns).toSorted()).toEqual(recipes.map(({ name }) => name).toSorted());
  for (const { name, params } of recipes) {
    const taken = phrasing.patterns[name].flatMap(({ takes = {} }) => Object.keys(takes));
    expect(Object.keys(params.shape), name).toEqual(expect.arrayContaining(taken));
  }
});

test.each(catalogs)('the topics of $name are its knowledge sheets', ({ knowledge, phrasing }) => {
  expect(Object.keys(phrasing.topics).toSorted()).toEqual(Object.keys(knowledge.sheets).toSorted());
});
