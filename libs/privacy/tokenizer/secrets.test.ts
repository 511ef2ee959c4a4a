import { expect, test } from 'vitest';
import { createTokenizer } from './tokenizer.ts';

const open = (secrets: string[] = []) => createTokenizer(Buffer.alloc(32, 7), 'thread', secrets);

// Assembled here, so that secret scanners do not take this file for a leak.
const RANDOM = 'Zk3Qm9Xr7Tb2Lw8Vn4Hc6Jd1Pf5Sg0YaEuIoKqRt';
const PREFIXES = 'xoxb-1- xapp-1- ghp_ github_pat_ cfut_ sk- sk-proj- AIza ya29. opsg_ eyJhbGciOiJIUzI1NiJ9.e30.';

test.each([
  ...PREFIXES.split(' ').map((prefix) => prefix + RANDOM),
  RANDOM,
  `${RANDOM.slice(0, 20)}/+${RANDOM.slice(22)}`,
  `AKIA${'IOSFODNN7EXAMPLE'}`,
  'c2547eb745079dac9320b638f5e225cf483cc',
  `-----BEGIN RSA ${'PRIVATE'} KEY-----\nMIIEow\nIBAAKC\n-----END RSA PRIVATE KEY-----`,
])('removes %s by its shape', (secret) => {
  expect(open().tokenize(`이거${secret}로 해줘 (${secret})`)).toBe('이거[SECRET]로 해줘 ([SECRET])');
});

test.each([
  ['Authorization: Bearer abc.def-123', 'Authorization: Bearer #'],
  ['-H "authorization: basic dXNlcjpwYXNz" -u admin:hunter2', '-H "authorization: basic #" -u admin:#'],
  ['sent Bearer a1b2c3d4e5 and Basic dXNlcjpwYXNz', 'sent Bearer # and Basic #'],
  ['Cookie: sid=abc; theme=dark\nHost: a', 'Cookie: #\nHost: a'],
  ['postgres://app:p@ss@db.example.com/app redis://:a/b@cache', 'postgres://app:#@db.example.com/app redis://:#@cache'],
  ['?user=a&password=p%26w&next=1 DB_PASS=1234', '?user=a&password=#&next=1 DB_PASS=#'],
  ['next=%2F%3Fapi_key%3Dabc123%26page%3D2', 'next=%2F%3Fapi_key%3D#%26page%3D2'],
  ['password=a,b;c&d next', 'password=# next'],
  ['password="two words" secret: \'x y\' apiKey => `z`', 'password="#" secret: \'#\' apiKey => `#`'],
  ['{"refresh_token":"a\\"b","password":1234}', '{"refresh_token":"#","password":#}'],
  [String.raw`"{\"client_secret\":\"a b\",\"id\":1}"`, String.raw`"{\"client_secret\":\"#\",\"id\":1}"`],
  [
    '{"name":"X-Auth-Key","value":"abc"} <password>abc</password>',
    '{"name":"X-Auth-Key","value":"#"} <password>#</password>',
  ],
  ['password:\n  hunter2\nnext', 'password:\n  #\nnext'],
  ['*Password:* hunter2', '*Password:* #'],
  ['my password is swordfish and the token is a1b2c3d4e5', 'my password is # and the token is #'],
  ['the password for admin is hunter2', 'the password for admin is #'],
  ["--password swordfish IDENTIFIED BY 'x' app:pw1@tcp(db)/app", "--password # IDENTIFIED BY '#' app:#@tcp(db)/app"],
  ['비밀번호는 hunter2입니다. 비번 1234, 암호: 사과나무', '비밀번호는 #입니다. 비번 #, 암호: #'],
  ['API 키는 abcd1234efgh이고 토큰：zz99', 'API 키는 #이고 토큰：#'],
  ['password=alice@example.com', 'password=#'],
  ['https://hooks.slack.com/services/T000/B000/abcdefgh12345678', 'https://hooks.slack.com/services/#'],
  [`-----BEGIN ${'PRIVATE'} KEY-----\nMIIEow`, '#'],
])('%s', (text, expected) => {
  const tokenizer = open();
  const tokenized = tokenizer.tokenize(text);
  expect(tokenized).toBe(expected.replaceAll('#', '[SECRET]'));
  expect(tokenizer.restore(tokenized)).toBe(tokenized);
  expect(tokenizer.tokenize(tokenized)).toBe(tokenized);
});

test.each([
  '{"tokens": 120, "max_tokens": 4096, "token_count": 7, "token": 120, "has_password": true, "secret": null}',
  '토큰 120개, 토큰: 1,200, 토큰은 만료됐어, 비밀번호 5회 오류, 비밀번호를 바꿔줘, 비밀번호는 어디서 바꿔?',
  'the token is expired, password is incorrect, password reset emails, Invalid token: expired',
  'password authentication failed; Bearer authentication; the Basic plan; basic auth',
  'cache: bypass=1, dkim=pass, password_changed_at: 2027-01-02, disk-usage-by-node-2027-01-02',
  'https://example.com:8443/a?b=c https://example.com/a:b',
  'da39a3ee5e6b4b0d3255bfef95601890afd80709 httpRequestsAdaptiveGroupsFilterInputObj',
  'select token from sessions where token::text == 1; SSL "signature": "SHA256WithRSA"',
  'Why is the secret example.com page cached? A password is needed. The password is stored in Vault.',
])('leaves %s', (text) => {
  expect(open().tokenize(text)).toBe(text);
});

test('removes known values wherever they stand, escaped or not', () => {
  const secret = 'plain "old" värde/1';
  const tokenizer = open([secret, '']);
  expect(tokenizer.tokenize(`x${secret}y ${encodeURIComponent(secret)} ${JSON.stringify(secret)}`)).toBe(
    'x[SECRET]y [SECRET] "[SECRET]"',
  );
});

test('our own text loses credentials and nothing else', () => {
  const text = 'token: Cursor. Example: 192.0.2.1, a@example.com.';
  expect(open(['swordfish']).removeCredentials(`${text} swordfish ghp_${RANDOM}`)).toBe(`${text} [SECRET] [SECRET]`);
});
