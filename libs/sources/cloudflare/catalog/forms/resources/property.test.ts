// Draws random forms, and compares the reader with plain filters over the demo's own state.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { NOW, useDemoAccounts } from '#test/cloudflare/recipes';
import { fuzz, FUZZING } from '#test/fuzz';

const start = useDemoAccounts();
const DAY = 86_400_000;

type Row = ReturnType<typeof JSON.parse>;

const onOff = (isOn) => (isOn ? 'on' : 'off');
const txt = ({ records }, name, version) =>
  records.find((one) => one.name === name && one.content.startsWith(`"${version}`))?.content.slice(1, -1) ?? null;

/** Each resource's things as plain rows, made without the product's code. */
const ROWS = {
  zones: (zone) => [
    {
      zone: zone.name,
      status: zone.paused ? 'paused' : zone.status,
      plan: zone.plan,
      dnssec: onOff(zone.dnssec),
      spf: txt(zone, zone.name, 'v=spf1'),
      dmarcPolicy: / p=(\w+)/.exec(txt(zone, `_dmarc.${zone.name}`, 'v=DMARC1') ?? '')?.[1] ?? null,
      sslMode: zone.settings.ssl.value,
      minTls: Number(zone.settings.min_tls_version.value),
      alwaysHttps: zone.settings.always_use_https.value,
      hsts: onOff(zone.settings.security_header.value.strict_transport_security.enabled),
      browserTtl: zone.settings.browser_cache_ttl.value || null,
    },
  ],
  records: (zone) =>
    zone.records.map((record) => ({
      zone: zone.name,
      name: record.name,
      type: record.type,
      content: record.type === 'TXT' ? record.content.slice(1, -1).replace('" "', '') : record.content,
      proxied: onOff(record.proxied),
      ttl: record.ttl === 1 ? 300 : record.ttl,
      comment: record.comment,
    })),
  certificates: (zone) =>
    [...zone.certificatePacks, ...zone.customCertificates.map((one) => ({ ...one, certificates: [one] }))].map(
      ({ type = 'uploaded', status, certificates: [issued] }) => ({
        zone: zone.name,
        type,
        status: { pending_validation: 'validating', validation_timed_out: 'failed' }[status] ?? status,
        renews: onOff(type !== 'uploaded'),
        daysLeft: issued ? Math.floor((Date.parse(issued.expires_on) - NOW) / DAY) : null,
      }),
    ),
};

const TEXTS = new Set(['name', 'comment', 'spf']);
const NUMBERS = new Set(['minTls', 'browserTtl', 'ttl', 'daysLeft']);
const FLAGS = new Set(['dnssec', 'alwaysHttps', 'hsts', 'proxied', 'renews']);

const lower = (value) => String(value).toLowerCase();
const TESTS = {
  is: (value, wanted) => lower(value) === lower(wanted),
  contains: (value, wanted) => lower(value).includes(lower(wanted)),
  startsWith: (value, wanted) => lower(value).startsWith(lower(wanted)),
  endsWith: (value, wanted) => lower(value).endsWith(lower(wanted)),
  over: (value, wanted) => value > wanted,
  atLeast: (value, wanted) => value >= wanted,
  under: (value, wanted) => value < wanted,
  atMost: (value, wanted) => value <= wanted,
};
const holds = (row, { field, op, values, not }) =>
  not !== (row[field] !== null && (op === 'set' || values.some((wanted) => TESTS[op](row[field], wanted))));

function conditionsOn(field: string, rows) {
  const known = [...new Set(rows.map((row) => row[field]).filter((value) => value !== null))];
  // An SRV record also points at the host that ends its content, which plain equality does not know.
  const value = fc.constantFrom(...known.filter((one) => field !== 'content' || one !== 'mail.example.com'));
  const of = (ops: string[], values) => fc.record({ op: fc.constantFrom(...ops), values });
  const piece = value.map((text) => [String(text).slice(0, 3).toUpperCase()]);
  return fc
    .tuple(
      fc.oneof(
        of(['is'], fc.array(value, { minLength: 1, maxLength: 2 })),
        ...(FLAGS.has(field) ? [] : [of(['set'], fc.constant([]))]),
        ...(NUMBERS.has(field) ? [of(['over', 'atLeast', 'under', 'atMost'], fc.tuple(value))] : []),
        ...(TEXTS.has(field) ? [of(['contains', 'startsWith', 'endsWith'], piece)] : []),
      ),
      fc.boolean(),
    )
    .map(([condition, not]) => ({ field, ...condition, not }))
    .filter(({ op }) => field !== 'zone' || op !== 'set');
}

function formsOf(of: string, rows) {
  const names = Object.keys(rows[0]);
  const zones = [...new Set<string>(rows.map(({ zone }) => zone))];
  const direction = fc.constantFrom('asc', 'desc');
  const top = fc.integer({ min: 1, max: 5 });
  const threshold = fc.record({
    field: fc.constant('count'),
    op: fc.constantFrom('is', 'over', 'atMost'),
    values: fc.tuple(fc.nat(2)),
    not: fc.boolean(),
  });
  const groupings = of === 'zones' ? names.filter((name) => name !== 'zone') : [...names, 'zone', 'zone'];
  const arrangement = fc.oneof(
    fc.constant({ show: names }),
    fc.constant({ count: true }),
    fc.record({
      order: fc.record({ by: fc.constantFrom(...names.filter((name) => NUMBERS.has(name))), direction }),
      top,
    }),
    fc.record({
      by: fc.uniqueArray(fc.constantFrom(...groupings), { minLength: 1, maxLength: 2 }),
      having: fc.array(threshold, { maxLength: 1 }),
    }),
  );
  const common = fc.record({
    scope: fc.oneof(fc.constant('all'), fc.subarray(zones, { minLength: 1 })),
    where: fc.array(fc.oneof(...names.map((name) => conditionsOn(name, rows))), { maxLength: 3 }),
  });
  return fc.tuple(common, arrangement).map(([first, second]) => ({ of, ...first, ...second }) as Row);
}

/** Spells the reader's rows as the plain ones, in a fixed order. */
function spelt(rows, names) {
  const plain = (value) => (typeof value === 'boolean' ? onOff(value) : ([value].flat()[0] ?? null));
  return rows.map((row) => JSON.stringify(names.map((name) => plain(row[name])))).sort();
}

function expectedGroups({ by, having, where }, matches, zones) {
  const groups = [...Map.groupBy(matches, (row: Row) => JSON.stringify(by.map((name) => row[name]))).values()];
  const counted = groups.map((group) => ({ ...group[0], count: group.length }));
  const empty = zones
    .map((zone) => ({ zone, count: 0 }))
    .filter((row) => by.join() === 'zone' && !matches.some(({ zone }) => zone === row.zone))
    .filter((row) => where.every((condition) => condition.field !== 'zone' || holds(row, condition)));
  return [...counted, ...empty].filter((group) => having.every((condition) => holds(group, condition)));
}

describe.each(['zones', 'records', 'certificates'])('%s', FUZZING, (of) => {
  test('any form finds what plain filters find', async () => {
    const { read, demo } = await start({ zones: 14 });
    // The large zone would only make the test slow.
    demo.account.zone('many-records.example').records.length = 30;
    const all = demo.account.zones.flatMap(ROWS[of]);
    const everyZone = demo.account.zones.map(({ name }) => name);

    await fuzz(formsOf(of, all), 20, async (form) => {
      const zones = form.scope === 'all' ? everyZone : form.scope;
      const matches = all.filter((row: Row) => zones.includes(row.zone) && form.where.every((one) => holds(row, one)));
      const { data, answer, complete } = await read(form, { language: matches.length % 2 ? 'ko' : 'en' });
      expect([complete, data.unknown]).toEqual([true, 0]);
      expect(JSON.stringify(answer)).not.toMatch(/undefined|NaN|\[object/);

      const names = form.by ? [...form.by, 'count'] : (form.show ?? [form.order?.by ?? []].flat());
      const expected = form.by ? expectedGroups(form, matches, zones) : matches;
      const sign = form.order?.direction === 'desc' ? -1 : 1;
      const rank = (row) => (row[form.order?.by] === null ? 1e12 : sign * row[form.order?.by] || 0);
      const shown = form.count ? [] : expected.toSorted((a, b) => rank(a) - rank(b)).slice(0, form.top);
      expect(data.total).toBe(expected.length);
      expect(spelt(data.groups ?? data.items ?? [], names)).toEqual(spelt(shown, names));
    });
  });
});
