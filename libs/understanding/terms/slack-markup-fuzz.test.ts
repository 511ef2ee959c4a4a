import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { damaged, fuzz, FUZZING, growthOf, joined, oneOf, pieceOf, pumpOf, textOf } from '#test/fuzz';
import { typedText } from './slack-markup.ts';

const piece = pieceOf(
  oneOf(
    '< > | @ # ! & &lt; &gt; &amp; ; : :// / . - ? ␣ a 1 한글 xn-- http:// https:// mailto: tel: <@U1> <!here> <a://',
  ),
);
const host = joined(oneOf('a b 한글 A xn--bj0bj06e a.b'), oneOf('.com .kr'));
const words = textOf(piece, 3).map((text) => text.replace(/[<>|\s]/g, ''));

describe('Slack text', FUZZING, () => {
  test('whatever was typed comes back, even when it looks like markup or an entity', () =>
    fuzz(textOf(piece), 300, (typed) => {
      const received = typed.replace(/[&<>]/g, (sign) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[sign]!);
      expect(typedText(received)).toBe(typed.trim());
    }));

  test('a link is never read as one to another host, whatever its label says', () =>
    fuzz(fc.tuple(host, words, damaged(host, words)), 300, ([name, path, label]) => {
      const url = `http://${name}/${path}`;
      const read = typedText(`<${url}|${label}>`);
      const hosts = [read, `http://${read}`].map((text) => URL.parse(text)?.host);
      expect(hosts).toContain(new URL(url).host);
    }));

  test('is read in linear time', () =>
    fuzz(pumpOf(piece), 100, async (pump) => expect(await growthOf(pump, 40_000, typedText)).toBe('linear')));
});
