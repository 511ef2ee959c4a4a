import { countTokens } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { describeSubject, FORM_SYNTAX } from '#libs/forms';
import { catalogs } from '#libs/sources';
import { subjectsOf } from '#libs/sources/kit';
import { tokensOfOwnText } from './token-bounds.ts';

test('a real tokenizer finds no more tokens in the syntax or in any subject than the bound', () => {
  const texts = [FORM_SYNTAX, ...subjectsOf(catalogs).map((subject) => describeSubject(subject))];
  expect(texts.filter((text) => countTokens(text) > tokensOfOwnText(text))).toEqual([]);
});
