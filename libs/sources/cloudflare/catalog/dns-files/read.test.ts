import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { toCsv } from '#libs/replies';
import { damaged, fuzz, FUZZING, oneOf, pieceOf, textOf, unlessRefused } from '#test/fuzz';
import { NewRecord, recordValue } from '../actions/record.ts';
import { compareWithZone } from './compare.ts';
import { requireNoFaults } from './entry.ts';
import { findPaste } from './paste.ts';
import { MAX_LINES, readDnsFile } from './read.ts';
import { toItems } from './records.ts';
import { txtIdentity } from './txt.ts';
import { toBind, toTable } from './write.ts';

function items(text, plan = 'pro') {
  const file = readDnsFile(text);
  const { values, faults } = toItems(file.entries, { name: 'example.com', plan });
  requireNoFaults([...file.faults, ...faults]);
  return values;
}
const records = (text) => items(text).flatMap(({ record }) => record ?? []);
const lines = (text) =>
  items(text).map(({ name, type, record, skipped }) =>
    [name, type, skipped ?? [record.ttl, record.priority ?? [], recordValue(record), record.proxied ? 'proxied' : []]]
      .flat(2)
      .join(' '),
  );

const BIND = String.raw`$ORIGIN example.com.
$TTL 1h ; for all
@	IN SOA ns1 admin ( 2027010101 ; serial
		7200 3600 1w 300 )
	IN NS ns1.old.net.
	IN 5m MX 10 mail
www	300 in a 192.0.2.1 ; the shop cf_tags=team:web,"note:a, b",cf-proxied:true
	AAAA 2001:DB8:0::1
mx	1h30m CNAME @
@	TXT "v=DMARC1; p=none \"now\" \237\149\156"
key	TXT ( "v=DKIM1; "
		"p=abc" )
_sip._tcp	SRV 10 5 5060 sip
@	CAA 0 issue "ca.example; id=1"
@	HTTPS 1 . alpn="h2,h3" port=443
$ORIGIN dev
	TXT one
*	CNAME pages.dev.
`;

describe('BIND', () => {
  test('reads what a name server keeps', () => {
    expect(lines(BIND)).toEqual([
      'example.com SOA authority',
      'example.com NS authority',
      'example.com MX 300 10 mail.example.com',
      'www.example.com A 1 192.0.2.1 proxied',
      'www.example.com AAAA 3600 2001:db8::1',
      'mx.example.com CNAME 5400 example.com',
      String.raw`example.com TXT 3600 v=DMARC1; p=none \"now\" 한`,
      'key.example.com TXT 3600 v=DKIM1; p=abc',
      '_sip._tcp.example.com SRV 3600 10 5 5060 sip.example.com',
      'example.com CAA 3600 0 issue ca.example; id=1',
      'example.com HTTPS 3600 1 . alpn="h2,h3" port="443"',
      'example.com TXT 3600 one',
      '*.dev.example.com CNAME 3600 pages.dev',
    ]);
    expect(records(BIND)[1]).toMatchObject({ comment: 'the shop', tags: ['note:a, b', 'team:web'] });
  });

  test.each([
    ['example.com 3600 IN SOA a.ns.example. dns.example. 1 2 3 4 5', 'example.com SOA authority'],
    [String.raw`\052.example.com. 60 IN A 192.0.2.1`, '*.example.com A 60 192.0.2.1'],
    ['www 86400 AWS ALIAS A lb.example.net. Z123 false', 'www.example.com ALIAS unsupported'],
    ['sub.example.com. 172800 IN NS ns.example.net.', 'sub.example.com NS 86400 ns.example.net'],
    ['_sip._tls.@ 600 IN SRV 1 1 443 sip.example.net.', '_sip._tls.example.com SRV 600 1 1 443 sip.example.net'],
    ['@ 600 IN A Parked', 'example.com A placeholder'],
    ['www.example.net A 192.0.2.1', 'www.example.net A outside'],
    ['   www.example.com CNAME shop.herokuapp.com', 'www.example.com CNAME 1 shop.herokuapp.com'],
    ['# mail\n@\u00a0TXT “v=spf1 -all”', 'example.com TXT 1 v=spf1 -all'],
    ['db CNAME db.corp.internal', 'db.example.com CNAME 1 db.corp.internal'],
    ['@ MX 0 .', 'example.com MX 1 0 .'],
  ])('reads %j as providers and people write it', (text, line) => expect(lines(text)).toEqual([line]));

  test('takes a dotted name to be relative after an SOA record, as a name server does', () => {
    expect(lines('@ SOA a b 1 2 3 4 5\napi.dev CNAME web.seoul')[1]).toBe(
      'api.dev.example.com CNAME 1 web.seoul.example.com',
    );
  });

  test('reads a file that is indented as a whole', () => {
    const text = 'a A 192.0.2.1\nmx 60 A 192.0.2.2\nns IN A 192.0.2.3\ntxt A 192.0.2.4\n10 IN PTR host';
    expect(lines(text.replaceAll(/^/gm, '  '))).toEqual(lines(text));
  });

  test.each([
    ['$INCLUDE /etc/passwd', '$INCLUDE is not supported'],
    ['$generate 1-9 host$ A 192.0.2.$', '$GENERATE is not supported'],
    ['www A 192.0.2.256', 'The value is not valid for the type A'],
    ['www A 192.0.2.1 proxied', 'The value is not valid'],
    ['www CNAME 192.0.2.1', 'The value is not valid'],
    ['www MX mail', 'The value is not valid for the type MX'],
    ['www CNAM other', 'Expected a name, a known type'],
    ['www CH A 192.0.2.1', 'Expected a name, a known type'],
    ['w/w A 192.0.2.1', 'The name is not'],
    ['www TXT "open', 'A quote is not closed'],
    ['www TXT ( "a"', 'Its parentheses'],
    ['www TXT v=spf1 -all', 'Put the TXT value in'],
    ['www TXT v=DMARC1;p=none', 'Put the TXT value in'],
    [String.raw`www TXT "\255"`, 'Its escapes'],
    ['www CNAME ghs.google.com', 'The target looks like a full name'],
    ['www TXT "a" ; cf_tags=cf-proxied:true', 'Only an A'],
  ])('names the line of %j', (line, cause) => {
    expect(() => items(`$ORIGIN example.com.\n\nok A 192.0.2.1\n${line}`)).toThrow(`Line 4: ${cause}`);
  });
});

describe('CSV', () => {
  const CLEAN =
    'name,type,content,ttl,proxied,priority\nwww,A,192.0.2.1,1,true,\n@,MX,mail.example.com,3600,,10\n@,TXT,"a, ""b""; c",300,,\n';

  test.each([
    [
      'semicolons',
      'Name;Type;Content;TTL;Proxied;Priority\nwww;a;192.0.2.1;Auto;TRUE;0\n@;mx;MAIL.example.com.;3600,0;FALSE;10\n@;txt;"a, ""b""; c";300;;',
    ],
    [
      'tabs and a title',
      'DNS, as of May\t\t\n\nTYPE\tHOST\tVALUE\tTTL (s)\tProxy status\nA\twww\t192.0.2.1\t\tProxied\n\t\t\t\nMX\texample.com\t10 mail\t1 hour\tDNS only\nTXT\t\'@\ta, "b"; c\t5 min',
    ],
    ['a mark, sep= and CRLF', `\uFEFFsep=,\r\n${CLEAN.replaceAll('\n', '\r\n')}`],
    [
      'Korean, and another column',
      '번호, 유형, 이름, 값, 우선순위, TTL, 프록시\n1, A, www, 192.0.2.1, -, 자동, 예\n2, MX, @, mail, 10, "3,600", 아니요\n3, TXT, @, "a, ""b""; c", , 300',
    ],
  ])('gives the same records with %s', (_, text) => expect(records(text)).toEqual(records(CLEAN)));

  test('reads a clean file', () => {
    expect(lines(CLEAN)).toEqual([
      'www.example.com A 1 192.0.2.1 proxied',
      'example.com MX 3600 10 mail.example.com',
      'example.com TXT 300 a, "b"; c',
    ]);
  });

  test.each([
    ['www,TXT,a,b,c,d,e', 'It has more cells'],
    ['www,TXT,"open', 'A quote is not closed'],
    [',A,192.0.2.1', 'The name is empty'],
    ['Total,3', 'The type is not'],
    ['www,A,192.0.2.1,soon', 'The TTL is not'],
    ['www,A,192.0.2.1,1,maybe', 'The proxy status'],
    ['@,MX,10 mail,1,,20', 'The value and a column'],
  ])('names the line of %j', (line, cause) => {
    expect(() => items(`${CLEAN}two,TXT,"two\nlines"\n${line}`)).toThrow(`Line 7: ${cause}`);
  });

  test('refuses a header that is unclear', () => {
    expect(() => items('name,type,value,target\nwww,A,192.0.2.1,')).toThrow('Line 1: Two columns give the value');
    expect(() => items('name,type,ttl\nwww,A,1')).toThrow('Line 1: The header has no column for the value');
  });
});

test('refuses other encodings and too many lines', () => {
  const decoded = (bytes) => new TextDecoder().decode(bytes);
  expect(() => items(decoded(Buffer.from('www A 192.0.2.1', 'utf16le')))).toThrow('not UTF-8');
  expect(() => items(decoded(Buffer.from('www TXT "caf\xe9"', 'latin1')))).toThrow('not UTF-8');
  expect(() => items(';\n'.repeat(MAX_LINES + 1))).toThrow('the limit is 20,000');
});

test('leaves out a masked comment, and what the plan does not take', () => {
  const text = `a A 192.0.2.1 ; token=[hidden]\nb 30 A 192.0.2.1 ; ${'x'.repeat(101)} cf_tags=team:web`;
  expect(
    items(text, 'free').map(({ record, adjustments }) => [record.comment, record.tags, record.ttl, adjustments]),
  ).toEqual([
    [undefined, undefined, 1, ['secret']],
    [undefined, undefined, 60, ['ttl', 'longComment', 'tags']],
  ]);
});

describe('properties', FUZZING, () => {
  const signs = oneOf(String.raw`" "" \ \" ; , ( ) ' = + - @ # ␣ a 한 😀 cf_tags= \065 v=spf1 “`);
  const words = textOf(fc.oneof({ arbitrary: signs, weight: 9 }, fc.constantFrom('\n', '\t', 'p'.repeat(120))), 12, 1);
  const host = oneOf('example.com mail.example.com ghs.google.com localhost');
  const value = fc.oneof(
    fc.record({ type: fc.constant('A'), content: fc.ipV4(), proxied: fc.constant(false) }),
    fc.record({
      type: fc.constant('CNAME'),
      content: fc.constant('pages.dev'),
      proxied: fc.boolean(),
      settings: fc.record({ flatten_cname: fc.boolean() }),
    }),
    fc.record({ type: fc.constant('MX'), content: fc.oneof(host, fc.constant('.')), priority: fc.nat(99) }),
    fc.record({
      type: fc.constant('SRV'),
      data: fc.record({ priority: fc.nat(9), weight: fc.nat(9), port: fc.nat(999), target: host }),
    }),
    fc.record({
      type: fc.constant('CAA'),
      data: fc.record({ flags: fc.nat(128), tag: fc.constant('issue'), value: oneOf('; ca.example;␣id=1') }),
    }),
    fc.record({
      type: fc.constant('HTTPS'),
      data: fc.record({
        priority: fc.nat(9),
        target: fc.oneof(host, fc.constant('.')),
        value: fc.constantFrom('', 'alpn="h2,h3" port="443"'),
      }),
    }),
    {
      arbitrary: fc.record({
        type: fc.constant('TXT'),
        content: fc.oneof(
          words,
          words.map((text) => `"a" ${JSON.stringify(text.replaceAll(/\s/g, ' '))}`),
        ),
      }),
      weight: 5,
    },
  );
  const short = words.map((text) => text.replaceAll(/p{9,}/g, 'p').trim());
  const record = fc
    .tuple(
      value,
      oneOf('example.com www.example.com *.a.example.com -x._y.example.com'),
      fc.constantFrom(1, 60, 86_400),
      short,
      fc.array(short.filter(Boolean), { maxLength: 2 }),
    )
    .map(([fields, name, ttl, comment, tags]) =>
      NewRecord.parse({ ...fields, name, ttl, comment, tags: tags.map((tag) => `k:${tag}`) }),
    );
  const FORMATS = { BIND: (given) => toBind(given, 'example.com'), CSV: (given) => toCsv([toTable(given)]) };
  const meaning = (one) => (one.type === 'TXT' ? { ...one, content: txtIdentity(one.content) } : one);

  test.each(Object.keys(FORMATS))('an export as %s gives the same records back, and none is new', (format) =>
    fuzz(fc.array(record, { minLength: 1, maxLength: 3 }), 100, (given) => {
      const text = FORMATS[format](given);
      expect(records(text).map(meaning)).toEqual(given.map(meaning));
      const isNew = ({ skipped }) => !skipped;
      expect(compareWithZone(items(text), given, 'example.com').filter(isNew)).toEqual([]);
    }),
  );

  test('a damaged file is read or refused, and never crashes a reader', () => {
    const valid = fc.constantFrom(BIND, 'name,type,content,ttl\nwww,A,192.0.2.1,1h\n@,TXT,"a, ""b""",\n@,SRV,1 2 3 a,');
    const piece = pieceOf(signs, oneOf('$ORIGIN $TTL IN TXT . 300 ``` \\999'));
    return fuzz(damaged(damaged(valid, piece), piece), 300, (text) => {
      findPaste(text);
      for (const one of unlessRefused(() => records(text)) ?? []) expect(NewRecord.parse(one)).toEqual(one);
    });
  });
});
