import { runInNewContext } from 'node:vm';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createTokenizer } from './tokenizer.ts';

const open = () => createTokenizer(Buffer.alloc(32, 7), 'thread');
const EMAIL = open().tokenize('alice@example.com');

describe('JSON', () => {
  test('keys and values are tokenized and restored, and the input is left as it was', () => {
    const tokenizer = open();
    const value = { 'alice@example.com': [{ ip: '192.0.2.1', bytes: 4111111111111111, ok: true, none: null }] };
    const tokenized = tokenizer.tokenizeValue(value);
    expect(tokenized).toEqual({
      [EMAIL]: [{ ip: tokenizer.tokenize('192.0.2.1'), bytes: 4111111111111111, ok: true, none: null }],
    });
    expect(tokenizer.restoreValue(tokenized)).toEqual(value);
  });

  test('a key says what its value is', () => {
    const kept = { tokens: 120, token: 5, hasPassword: true, secret: null, version: '1.2.3.4', cards: 3 };
    const value = {
      kept,
      accessToken: 'abc',
      비밀번호: 1234,
      credentials: { user: ['a'] },
      headers: [{ name: 'X-Api-Key', value: 'abc' }],
      phone: 4155552671,
    };
    expect(open().tokenizeValue(value)).toEqual({
      kept,
      accessToken: '[SECRET]',
      비밀번호: '[SECRET]',
      credentials: { user: ['[SECRET]'] },
      headers: [{ name: 'X-Api-Key', value: '[SECRET]' }],
      phone: open().tokenize('+14155552671'),
    });
  });

  test('JSON inside a string stays JSON', () => {
    const nest = (inner: object) => ({ line: JSON.stringify({ body: JSON.stringify(inner) }) });
    const tokenized = open().tokenizeValue(nest({ password: 1234, to: 'alice@example.com' }));
    expect(tokenized).toEqual(nest({ password: '[SECRET]', to: EMAIL }));
    expect(open().tokenizeValue(tokenized)).toEqual(tokenized);
  });

  test('nested JSON keeps its big integers and hides what a repeated key holds', () => {
    const lines = (email: string) => [`{"id": 9007199254740993, "to": "${email}"}`, `{"to": "${email}", "to": 1}`];
    expect(open().tokenizeValue(lines('alice@example.com'))).toEqual(lines(EMAIL));
  });

  test('keys that become the same token keep both values', () => {
    expect(Object.values(open().tokenizeValue({ 'a@example.com': 1, 'A@example.com': 2 }))).toEqual([1, 2]);
  });

  test('__proto__ stays a key', () => {
    const tokenized = open().tokenizeValue(JSON.parse('{"__proto__":{"to":"alice@example.com"}}'));
    expect(JSON.stringify(tokenized)).toBe(`{"__proto__":{"to":"${EMAIL}"}}`);
  });

  test('refuses nesting past the limit', () => {
    expect(() => open().tokenizeValue(JSON.parse('['.repeat(501) + ']'.repeat(501)))).toThrow('500 levels');
  });

  test('a second pass changes nothing', async () => {
    await fc.assert(
      fc.property(fc.jsonValue(), (value) => {
        const once = open().tokenizeValue([value, JSON.stringify({ value, token: value })]);
        expect(open().tokenizeValue(once)).toEqual(once);
      }),
      { seed: 2, numRuns: 300 },
    );
  });
});

describe('restoring', () => {
  test('a token is recognized as models mangle it', () => {
    const tokenizer = open();
    tokenizer.tokenize('alice@example.com');
    const mangled = [EMAIL.slice(1, -1), EMAIL.toUpperCase(), EMAIL.replace(/[[\]_]/g, '\\$&')];
    expect(mangled.map((text) => tokenizer.restore(text))).toEqual(Array(3).fill('alice@example.com'));
  });

  test('the first spelling comes back, unless the standard one was seen', () => {
    const tokenizer = open();
    expect(tokenizer.restore(tokenizer.tokenize('Bob@Example.com'))).toBe('Bob@Example.com');
    expect(tokenizer.restore(tokenizer.tokenize('::ffff:192.0.2.1 192.0.2.1'))).toBe('192.0.2.1 192.0.2.1');
  });

  test('invented tokens are named and left as they are', () => {
    const tokenizer = open();
    const invented = '[IP_0123456789ab] [EMAIL_1] [IP_0123456789ab] row[IP_FIELD] [SECRET]';
    expect(tokenizer.unknownTokens(`${tokenizer.tokenize('a@example.com')} ${invented}`)).toEqual([
      '[IP_0123456789ab]',
      '[EMAIL_1]',
    ]);
    expect(tokenizer.restore(invented)).toBe(invented);
  });

  describe.each(["ned.o'brien+x@example.com", '+1 (415) 555-2671', '2001:db8::1'])('%s in a program', (value) => {
    const tokenizer = open();
    const token = tokenizer.tokenize(value);
    const run = (code: string) => runInNewContext(tokenizer.restoreCode(code.replaceAll('#', token)), { value });

    test.each([
      `'#'`,
      `"#"`,
      '`#`',
      'String.raw`#`',
      "`${'#'}`",
      '`${""}#${""}`',
      `/* it's # */ '#' // #`,
      `/'/ && '#'`,
      String.raw`'\#'`,
      String.raw`'\\#'.slice(1)`,
      `Object.keys({ '#': 1 })[0]`,
      `/^#$/u.exec(value)[0]`,
    ])('%s', (code) => {
      expect(run(code)).toBe(value);
    });

    test('a token outside any literal never becomes code', () => {
      expect(() => run('#')).toThrow('is not defined');
    });
  });
});
