import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fuzz, FUZZING, growthOf, joined, oneOf, pieceOf, pumpOf, textOf } from '#test/fuzz';
import { anonymized, createTokenizer } from './tokenizer.ts';

const open = () => createTokenizer(Buffer.alloc(32, 7), 'thread', ['known secret']);
const TOKEN = /\[(?:EMAIL|IP|PHONE|CARD|RRN)_[\da-f]{12}\]/;

const digits = (count: number) => textOf(oneOf('0 1 2 3 4 5 6 7 8 9'), count, count);
const gap = fc.constantFrom('', ' ', '-', '.');
const personal = fc.oneof(
  fc.emailAddress(),
  fc.ipV4(),
  fc.ipV6(),
  joined(oneOf('010 02 031 +82␣10 +1␣415 (415) +44␣20'), gap, digits(4), gap, digits(4)),
  joined(digits(2), oneOf('0101 1231 0229'), gap, oneOf('1 2 4'), digits(6)),
  gap.chain((between) =>
    joined(
      oneOf('4111 5555 6011 6500 2221 3056 6221 5061'),
      between,
      digits(4),
      between,
      digits(4),
      between,
      digits(4),
    ),
  ),
  fc.integer({ min: 9, max: 19 }).chain(digits),
);
const piece = pieceOf(
  personal,
  oneOf(
    String.raw`␣ ␣ ␣ , . : :: - _ / + ( ) [ ] { } < > = " ' @ ; \ \\ \" \n \u0040 % %25 %40 %3A %EA%B0%80 & &amp; &#64; &#x3a; &quot; 에서 은`,
  ),
  oneOf(`password pw token secret api_key cookie: Bearer␣ basic␣ 비밀번호 토큰 ␣is␣ ␣for␣ --password␣ ␣-u␣ ://a: @tcp( sk- xoxb- ghp_ eyJ
    phone card 주민번호 bytes v version Chrome/ Client/ [SECRET] [IP_0123456789ab] a f 0 1 12 abcdef01 hunter2 dXNlcjpwYXNz Zk3Qm9Xr7Tb2Lw8Vn4Hc expired password= token:␣`),
);

describe('any text', FUZZING, () => {
  test('comes back as it was, but for its secrets and the spelling of what was hidden', () =>
    fuzz(textOf(piece), 300, (text) => {
      const tokenizer = open();
      const hidden = tokenizer.tokenize(text);
      expect(tokenizer.unknownTokens(hidden).filter((token) => !text.includes(token))).toEqual([]);
      expect(anonymized(text)).not.toMatch(TOKEN);
      const kept = hidden.split(new RegExp(`${TOKEN.source}|\\[SECRET\\]`));
      expect(text).toMatch(new RegExp(`^${kept.map(RegExp.escape).join('.+')}$`, 's'));

      // Escapes are undone for good, and two spellings of one value come back as one.
      const tokens = hidden.match(new RegExp(TOKEN, 'g')) ?? [];
      const isPlain = !/\[SECRET\]/.test(hidden) && !/[%&\\]|[^ -~가-힣]/.test(text);
      if (!isPlain || new Set(tokens).size < tokens.length) return;
      expect(tokenizer.restore(hidden)).toBe(text);
    }));

  test('hides an escaped value or secret, whatever lines lie around it', () => {
    const lines = textOf(
      joined(
        fc.nat(400).map((length) => 'x '.repeat(length)),
        oneOf('%20 \\n x x'),
        '\n',
      ),
      4,
    );
    const planted = oneOf('kim%40example.com 203．0．113．7 pass%77ord:\\n␣␣hunter2 known&#32;secret').map((text) =>
      text.replace('\\n', '\n'),
    );
    return fuzz(fc.tuple(lines, planted, lines), 100, ([before, value, after]) => {
      const hidden = open().tokenize(value);
      expect(hidden).not.toBe(value);
      expect(open().tokenize(`${before}${value}\n${after}`)).toBe(`${before}${hidden}\n${after}`);
    });
  });

  test('keeps its shape as JSON, at any depth of quoting', () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 5 },
        textOf(piece, 4),
        fc.maxSafeInteger(),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.dictionary(textOf(piece, 2), tie('value'), { maxKeys: 3 }),
        tie('value').map((inner) => JSON.stringify({ inner })),
      ),
    }));
    const shapeOf = (json: unknown): unknown =>
      json && typeof json === 'object' ? Object.values(json).length : 'leaf';
    return fuzz(value, 150, (json) => {
      const tokenizer = open();
      expect(shapeOf(tokenizer.restoreValue(tokenizer.tokenizeValue(json)))).toBe(shapeOf(json));
    });
  });

  test('is read in linear time', () =>
    fuzz(pumpOf(piece), 40, async (pump) =>
      expect(await growthOf(pump, 40_000, (text) => open().tokenizeValue({ text }))).toBe('linear'),
    ));

  test('is restored as a program in linear time', () =>
    fuzz(
      pumpOf(pieceOf(oneOf('\' " ` ${ } / [ ] \\ /* */ // ( ) a 1 . = ␣ [IP_0123456789ab] EMAIL_'))),
      20,
      async (pump) =>
        expect(await growthOf(pump, 24_000, (code) => expect(open().restoreCode(code)).toBe(code))).toBe('linear'),
    ));
});

test.each([
  ['xoxb-', 'a'],
  ['sk-A', 'a'],
  ['Bearer ', 'a1'],
  ['basic ', 'YTph'],
  ['password="', '\\"'],
  ['hooks.slack.com/services/', 'a'],
])('a secret of millions of characters after %s is removed', (lead, run) => {
  expect(open().tokenize(lead + run.repeat(9_000_000 / run.length))).toMatch(/^.{0,25}\[SECRET\]$/);
});

test('JSON in a string may be of any depth', () => {
  const text = `{"a":${'['.repeat(600)}"kim@example.com"${']'.repeat(600)}}`;
  expect(open().tokenizeValue({ text })).toEqual({ text: open().tokenize(text) });
});

test('JSON that is quoted over and over does not double at each layer', () => {
  const quote = (text: string) => `"${text.replace(/["\\]/g, (sign) => (sign === '"' ? '\\u0022' : '\\u005c'))}"`;
  const text = Array.from({ length: 20 }).reduce<string>((inner) => `{"a":${quote(inner)}}`, ' kim@example.com ');
  const hidden = open().tokenizeValue(text);
  expect(hidden).not.toContain('kim@');
  expect(hidden.length).toBeLessThan(2 * text.length);
});

test.each([' ', '\u00a0'])('a long private key among escapes is removed whole, and nothing after it', (space) => {
  const key = `-----BEGIN${space}${'PRIVATE'} KEY-----\n${'MIIEow\n'.repeat(400)}-----END PRIVATE KEY-----`;
  const after = `${'\nmore'.repeat(400)} %20`;
  expect(open().tokenize(`%20\n${key}${after}`)).toBe(`%20\n[SECRET]${after}`);
});
