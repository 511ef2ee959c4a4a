import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createTokenizer } from './tokenizer.ts';

const KEY = Buffer.alloc(32, 7);
const open = (conversation = 'thread') => createTokenizer(KEY, conversation);
const shapeOf = (text: string) =>
  open()
    .tokenize(text)
    .replace(/\[([A-Z]+)_[\da-f]{12}\]/g, '<$1>');

describe('personal data', () => {
  test.each([
    ['mail Alice.Kim+ops@mail.example.co.kr.', 'mail <EMAIL>.'],
    ['메일은alice@example.com입니다', '메일은<EMAIL>입니다'],
    ["sean.o'brien@example.ie, josé@exämple.de, 홍길동@예시.한국", '<EMAIL>, <EMAIL>, <EMAIL>'],
    ["email='a@example.com' or N'b@example.com'", "email='<EMAIL>' or N'<EMAIL>'"],
    ["LIKE '%dave@example.com%'", "LIKE '%<EMAIL>%'"],
    ['<mailto:a@example.com|a@example.com>', '<mailto:<EMAIL>|<EMAIL>>'],
    ['?to=alice%40example.com&next=%2Fu%3Fe%3Dbob%2540example.com', '?to=<EMAIL>&next=%2Fu%3Fe%3D<EMAIL>'],
    [String.raw`"a\nalice\u0040example.com\t203.0.113.7"`, String.raw`"a\n<EMAIL>\t<IP>"`],
    ['alice&#64;example.com ａ＠ｅｘａｍｐｌｅ．ｃｏｍ al\u200bice@example.com', '<EMAIL> <EMAIL> <EMAIL>'],
    ['203.0.113.7에서 198.51.100.0/24로, 10.0.0.1:9090.', '<IP>에서 <IP>/24로, <IP>:9090.'],
    ['http://203.0.113.7/ips/203.0.113.8 DIRECT/203.0.113.9', 'http://<IP>/ips/<IP> DIRECT/<IP>'],
    ['ip4:192.0.2.1 192.0.2.1-192.0.2.9 192.0.2.1.51234 ip_192.0.2.1', 'ip4:<IP> <IP>-<IP> <IP>.51234 ip_<IP>'],
    ["ip%3D203.0.113.7 LIKE '%45.1.2.3'", "ip%3D<IP> LIKE '%<IP>'"],
    ['[2001:db8::1]:443 ip:2001:db8::/32 fe80::1%eth0 ::1', '[<IP>]:443 ip:<IP>/32 <IP>%eth0 <IP>'],
    ['주소2001:0db8:0:0:0:0:0:1은 2001%3Adb8%3A%3A2 ip6:2001:db8::3', '주소<IP>은 <IP> ip6:<IP>'],
    ['전화010-1234-5678로, 01012345678, 010.1234.5678', '전화<PHONE>로, <PHONE>, <PHONE>'],
    ['(02) 123-4567, 02)123-4567, 031-123-4567, ０１０－１２３４－５６７８', '<PHONE>, <PHONE>, <PHONE>, <PHONE>'],
    ['+82 10 1234 5678 200, +1 (415) 555-2671 404, +442079460958', '<PHONE> 200, <PHONE> 404, <PHONE>'],
    ['415-555-2671, 020 7946 0958, 090-1234-5678, phone: 4155552671', '<PHONE>, <PHONE>, <PHONE>, phone: <PHONE>'],
    ['010-1234-5678 010-2345-6789/010-3456-7890', '<PHONE> <PHONE>/<PHONE>'],
    ['user1-010-1234-5678, 1.010-1234-5678, 010-1234-5678-1', 'user1-<PHONE>, 1.<PHONE>, <PHONE>-1'],
    ['4111 1111 1111 1111 12/28, 5555555555554444로, 3782-822463-10005', '<CARD> 12/28, <CARD>로, <CARD>'],
    ['2026 4111 1111 1111 1111, 카드번호 9410-1234-5678-9012', '2026 <CARD>, 카드번호 <CARD>'],
    ['"account": "4111111111111111"', '"account": "<CARD>"'],
    ['900101-1234567입니다, 9001012234567, 주민번호 1701013234567', '<RRN>입니다, <RRN>, 주민번호 <RRN>'],
  ])('%s', (text, shape) => {
    expect(shapeOf(text)).toBe(shape);
  });

  test.each([
    ['alice@example.com', 'ALICE@Example.COM', 'alice%40example.com'],
    ['192.0.2.1', '192.000.002.001', '::ffff:192.0.2.1', '::FFFF:c000:201'],
    ['2001:db8::1', '2001:0DB8:0000:0000:0000:0000:0000:0001'],
    ['010-1234-5678', '01012345678', '+82 10-1234-5678', '+82 (0)10 1234 5678', '%2B821012345678'],
    ['+14155552671', '(415) 555-2671', '1-415-555-2671'],
    ['+442079460958', '+44 (0)20 7946 0958'],
    ['4111111111111111', '4111-1111-1111-1111'],
    ['900101-1234567', '9001011234567'],
  ])('every spelling of %s gets one token', (...spellings) => {
    expect(new Set(spellings.map((snakeCase) => open().tokenize(snakeCase))).size).toBe(1);
  });

  test.each([
    'Chrome/120.0.0.0 Edg/120.0.22.91 v1.2.3.4 "version": "1.2.3.4" 버전 1.2.3.4 1.3.6.1.4.1.311 300.1.2.3',
    'react@18.2.0 next@15.0.0-rc.canary logo@2x.png @cf/meta/llama-3.3-70b <@U0ALICE>',
    '023e105f4ecef8ad9ca31a8372d0c353 abcdef01012345678abcdefabcdefabc 550e8400-e29b-41d4-a716-010123456789',
    '1790000000 1801011234567 1790000000123456 1790000000123456789 1790000000.123456 1801011234567-0',
    '"bytes": 4111111111111111, size=2401011234567, 2401011234567 bytes, 1,234,567,890 +123456789',
    'ns.example.com. dns.example.com. 2027010201 10000 2400 604800 1800',
    "created_at::date, '1'::dec, c1::dec, 100::numeric, abc::def, std::vector, (a)::int4, a :: b",
    'room A4BX, 2027-01-02 08:45:19+09:00, 2027-01-02T08:45:19.123Z, 01-02-2027 0900, 0.01012345678',
    '2027-01-02 120 4567, 08:45:02 200 1234, 0.031 200 1234',
    'de:ad:be:ef:00:01 16:27:ac:a5:76:28:2d:36:63:1b:56:4d:eb:df:a6:48',
    'discarded 1790000000123 at 2790000000123, cardinality 2345678901234',
    '[PHONE_010123456789] [EMAIL_3f9a1c0b77de] [SECRET]',
  ])('leaves %s', (text) => {
    expect(open().tokenize(text)).toBe(text);
  });

  test('tokens are stable in a conversation, and differ across conversations and keys', () => {
    const text = 'alice@example.com';
    const vaults = [open('a'), open('a'), open('b'), createTokenizer(Buffer.alloc(32, 8), 'a')];
    const [first, again, ...others] = vaults.map((tokenizer) => tokenizer.tokenize(text));
    expect(again).toBe(first);
    expect(new Set([first, ...others]).size).toBe(3);
  });

  test('reads text up to the limit, and refuses more', () => {
    expect(shapeOf(' alice@example.com'.padStart(64_000_000, 'a.')).slice(-8)).toBe(' <EMAIL>');
    expect(() => open().tokenize('a'.repeat(64_000_001))).toThrow('too large');
  });
});

describe('properties', () => {
  const options = { seed: 2, numRuns: 300 };
  const personal = fc.oneof(
    fc.stringMatching(/^[a-z][a-z\d._+-]{2,12}@[a-z]{2,9}\.(com|co\.kr|io)$/),
    fc.ipV4(),
    fc.stringMatching(/^2[\da-f]{3}(:[\da-f]{1,4}){1,3}::[\da-f]{1,4}$/),
    fc.stringMatching(/^010-\d{4}-\d{4}$/),
    fc.stringMatching(/^\d\d0[1-9]1\d-[1-4]\d{6}$/),
  );
  const glue = fc.constantFrom(' ', ', ', '\n', '에서', '은 ', '","', ' (', ') ', '=', '|', '\t', '. ');
  const planted = fc.array(fc.tuple(personal, glue), { minLength: 1, maxLength: 6 });

  test('planted values are hidden and come back exactly', async () => {
    await fc.assert(
      fc.property(planted, (parts) => {
        const tokenizer = open();
        const text = parts.flat().join('');
        expect(shapeOf(text).replace(/<[A-Z]+>/g, '')).toBe(parts.map(([, between]) => between).join(''));
        expect(tokenizer.restore(tokenizer.tokenize(text))).toBe(text);
      }),
      options,
    );
  });

  test('escaping does not hide a value', async () => {
    const escapes = fc.array(fc.constantFrom<(text: string) => string>(encodeURIComponent, JSON.stringify), {
      maxLength: 3,
    });
    await fc.assert(
      fc.property(glue, personal, escapes, (before, value, layers) => {
        const escaped = layers.reduce((text, escape) => escape(text), before + value);
        expect(open().tokenize(escaped)).toContain(open().tokenize(value));
      }),
      options,
    );
  });

  test('a second pass, even by another vault, changes nothing', async () => {
    const word = fc.oneof(
      personal,
      fc.string(),
      fc.constantFrom('password=', 'token: ', '비밀번호는', 'Bearer', 'x1y2z3'),
    );
    await fc.assert(
      fc.property(fc.array(fc.tuple(word, glue)), (parts) => {
        const once = open().tokenize(parts.flat().join(''));
        expect(open('audit').tokenize(once)).toBe(once);
      }),
      options,
    );
  });

  test('ids and times are never touched', async () => {
    const time = fc.integer({ min: 1_500_000_000_000, max: 1_999_999_999_999 });
    const id = fc.oneof(
      fc.uuid(),
      fc.stringMatching(/^[\da-f]{32}$/),
      time.map((ms) => `${ms} ${ms}-0 ${Math.floor(ms / 1000)} ${ms}000 ${new Date(ms).toISOString()}`),
    );
    await fc.assert(
      fc.property(id, (text) => {
        expect(open().tokenize(text)).toBe(text);
      }),
      { ...options, numRuns: 1000 },
    );
  });
});
