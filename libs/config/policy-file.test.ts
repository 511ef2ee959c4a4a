import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { readPolicy } from './policy-file.ts';

const directory = mkdtempSync(join(tmpdir(), 'opsgate-policy-'));
afterAll(() => rmSync(directory, { recursive: true }));

function read(content) {
  writeFileSync(join(directory, 'opsgate.yaml'), content);
  return readPolicy(join(directory, 'opsgate.yaml'), catalogs);
}

const FULL = `timezone: Asia/Seoul
defaultZone: example.com
slack:
  channels: [C0OPS]
  users: [U0AAA]
  approvers: [U0AAA]
grants: { sql: [C0OPS], loki: [C0OPS, U0AAA] }
approval: { ttl: 5m, secondPerson: high-risk }
actions: { "dns:updateRecord": approval, "zone:create": forbidden }
budget: { dailyTokens: 300000, monthlyTokens: 6000000 }
sql:
  tables:
    users: { deny: [refresh_token], pii: [email, nickname] }
    rooms: {}
`;

test('an empty file serves nobody in Slack and asks a second person for high risk', () => {
  expect(read('# nothing yet\nslack:\n')).toMatchObject({
    timezone: 'UTC',
    slack: { channels: [], users: [], approvers: [] },
    approval: { ttl: 300_000, secondPerson: 'high-risk' },
  });
});

test('a file reads the same as Windows saves it and in any case', () => {
  const typed = `\uFEFF${FULL.replace('example.com', 'Example.COM').replace('C0OPS', 'c0ops').replace('5m', '300 Seconds').replaceAll('\n', '\r\n')}`;
  expect(read(typed)).toEqual(read(FULL));
});

test('a file reads the same with old line ends, or copied from a web page', () => {
  expect(read(`version: "1"\n${FULL}`.replaceAll('\n', '\r').replaceAll(' ', '\u00A0'))).toEqual(read(FULL));
});

test('a number or a yes reads the same in quotes, with separators or in other words', () => {
  expect(read('budget:\n  dailyTokens: 250,000\nsql: { timeoutSeconds: "2.5", checkAtStart: No }')).toMatchObject({
    budget: { dailyTokens: 250_000 },
    sql: { timeoutSeconds: 2.5, checkAtStart: false },
  });
  expect(() => read('sql:\n  timeoutSeconds: 2,500')).toThrow(':2: sql.timeoutSeconds: Invalid input: expected number');
});

test('a number reads the same in any form that has one meaning, and a name keeps its digits', () => {
  const budget = 'budget: { dailyTokens: 3e5, monthlyTokens: +900000.0 }';
  expect(
    read(`${budget}\nsql: { timeoutSeconds: 2.500, checkAtStart: FALSE, tables: { t: { deny: [007] } } }`),
  ).toMatchObject({
    budget: { dailyTokens: 300_000, monthlyTokens: 900_000 },
    sql: { timeoutSeconds: 2.5, checkAtStart: false, tables: { t: { deny: ['007'] } } },
  });
});

test('a table with nothing after it is listed, and a merge key is followed', () => {
  const { sql } = read(
    'sql:\n  tables:\n    rooms:\n    users: &u { pii: [email] }\n    staff: { <<: *u, deny: [pin] }',
  );
  expect(sql).toMatchObject({ tables: { rooms: { deny: [], pii: [] }, staff: { deny: ['pin'], pii: ['email'] } } });
});

test('a file of nothing but faults is refused with the first twenty', () => {
  const keys = Array.from({ length: 5_000 }, (_, index) => `key${index}: 1`);
  expect(() => read(keys.join('\n'))).toThrow(/:20: key19: .*\n.*: 4980 more$/);
});

test.each([
  ['timezone: UTC\napproval:\n  tll: 5m', ':3: approval.tll: Unknown key. Did you mean ttl?'],
  ['approval:\n  ttl: 300', ':2: approval.ttl: Use a duration with its unit'],
  ['actions:\n  zone:craete: forbidden', ':2: actions.zone:craete: Unknown key. Did you mean zone:create?'],
  ['actions:\n  dns:deleteRecord: approval', ':2: actions.dns:deleteRecord: Unknown key'],
  ['grants:\n  cloudfare: [C0OPS]', 'Did you mean cloudflare?'],
  ['slack:\n  channels:\n    - C0OPS\n    - "#ops"', ':4: slack.channels.1: Use a channel id'],
  ['protectedZones: ["*.example.com"]', 'protectedZones.0: Use a zone name'],
  ['timezone: UTC\ntimezone: Asia/Seoul', ':2: timezone: This key is written twice'],
  ['```yaml\nslack:\n  users: []\n```', ':1: This line is not "key: value"'],
  ['timezone: UTC\n---\nslack: {}', ':2: A file holds one document, and a second one starts here'],
  ['budget:\n  dailyTokens: 300.000', ':2: budget.dailyTokens: 300.000 could mean 300 or 300000'],
  ['audit: { retentionDays: "1.000" }', 'could mean 1 or 1000'],
  ['loki: { maxHours: 2.160 }', 'could mean 2.16 or 2160'],
  ['slakc:', ':1: slakc: Unknown key. Did you mean slack?'],
  ['Default_Zone: example.com', 'Did you mean defaultZone?'],
  ['slack:\nchannels: [C0OPS]', ':2: channels: Unknown key here. It belongs under slack'],
  ['slack:\n  timezone: UTC', ':2: slack.timezone: Unknown key here. It belongs at the top level'],
  ['slack: { channels: [general] }', 'slack.channels.0: Use a channel id'],
  ['slack:\n  channels:\n    - #ops', ':3: slack.channels.0: Use a channel id'],
  ['actions:\n  zone:create:', ':2: actions.zone:create: This has no value'],
  ['streams:\n  keys: [*events]', ':2: Put a value that starts with * in quotes'],
  ['sql:\n  tables:\n    users:\n      dney:', ':4: sql.tables.users.dney: Unknown key. Did you mean deny?'],
  ['github:\n  repositories:\n    - a/b\n    - nmae: a/c', /^[^\n]*:4: github.repositories.1.nmae: .* name\?$/],
  ['github:\n  repositories: [app]', ':2: github.repositories.0: Use owner/repo'],
  ['mcp: { servers: { a: { url: "http://a", tools: { t: { class: raed } } } } }', 'tools.t.class: Use read, approval'],
  ['mcp: { servers: { a: { tools: {} } } }', 'mcp.servers.a.url: Use an address'],
  [
    'instances: { sql: [archive] }\nsql:\n  instances:\n    archvie: {}',
    ':4: sql.instances.archvie: Unknown instance. Did you mean archive?',
  ],
  ['loki: { grafanaUids: { defualt: P1 } }', 'Unknown instance. Did you mean default?'],
  ['github: { repositories: [{ name: a/b, instance: corp }] }', 'github.repositories.0.instance: Unknown instance'],
  [`a: &a [x]\nb: &b [${'*a,'.repeat(50)}]\nc: [${'*b,'.repeat(50)}]`, 'Its aliases cannot be expanded'],
  [Buffer.from('\uFEFFtimezone: UTC', 'utf16le'), 'Save it as UTF-8'],
])('%j is refused with its line and cause', (content, message) => {
  expect(() => read(content)).toThrow(message);
});
