import { expect, test } from 'vitest';
import { useMitigations } from '#test/cloudflare/mitigations';

const start = useMitigations();

const [A, B] = ['203.0.113.45', '203.0.113.46'];
const FOR_GOOD = { minutes: 'none' };
const warningsOf = ({ preview }) => preview.warnings.map(({ en }) => en).join('\n');
const endOf = ({ expression }) => Number(/sec lt (\d+)/.exec(expression)?.[1]) * 1000;

test('blocks share a rule, one clause each, and the rule goes with its last clause', async () => {
  const { block, apply, inspect, shared, ruleset } = await start();
  const before = structuredClone(ruleset().rules);
  const first = await apply(...(await block([A, `::ffff:${A}`, '2001:0DB8:0:0::9/48'], FOR_GOOD)));
  const place = { scope: ['api.example.com'], path: '/v1/', ...FOR_GOOD };
  const second = await apply(
    ...(await block('AS64500', { by: 'asn', ...place })),
    ...(await block('cn', { by: 'country', mode: 'challenge', ...FOR_GOOD })),
  );
  const network =
    '(ip.src.asnum eq 64500 and http.host eq "api.example.com" and starts_with(http.request.uri.path, "/v1/"))';
  expect(shared().expression).toBe(`(ip.src eq ${A}) or (ip.src in {2001:db8::/48}) or ${network}`);
  expect(shared('opsgate: challenges')).toMatchObject({ action: 'managed_challenge' });
  expect(second.previews.map(({ title }) => title.en)).toEqual([
    'Block AS64500 at /v1/* on api.example.com',
    'Challenge visitors from China (CN) on example.com',
  ]);

  await apply(...first.undo);
  expect(shared().expression).toBe(network);
  expect(await inspect(first.undo[0])).toHaveProperty('inPlace');
  await apply(...second.undo);
  expect(ruleset().rules).toEqual(before);
});

test('a clause ends by itself after an hour, is never shortened, and is one block whatever its end', async () => {
  const { block, apply, inspect, shared } = await start();
  const [hour] = await block(A);
  const card = await inspect(hour);
  const { undo } = await apply(hour);
  expect(Math.round((endOf(shared()) - Date.now()) / 60_000)).toBe(60);
  expect(await inspect((await block(A, { minutes: 5 }))[0])).toMatchObject({ inPlace: {}, holds: card.holds });

  const longer = await apply(...(await block(A, { minutes: 120 })));
  expect(longer.previews).toEqual([card.preview]);
  expect(Math.round((endOf(shared()) - Date.now()) / 60_000)).toBe(120);
  await apply(...undo);
  expect(shared()).toBeUndefined();
});

test('the end of a timed block does not lift one that was made permanent', async () => {
  const { block, apply, inspect, shared } = await start();
  const timed = await apply(...(await block(A)));
  await apply(...(await block(A, FOR_GOOD)));
  expect(shared().expression).toBe(`(ip.src eq ${A})`);
  await expect(inspect(timed.undo[0])).rejects.toMatchObject({ code: 'undo_changed' });
});

test("someone else's part of the rule, and its place, outlast blocks and their undo", async () => {
  const { block, apply, shared, ruleset, editShared } = await start();
  const theirs = 'http.referer contains " or " and  not ssl';
  const first = await apply(...(await block(A)));
  await editShared(({ expression }) => ({ expression: `${theirs} or ${expression}`, position: { index: 1 } }));
  const second = await apply(...(await block(B)));
  await apply(...first.undo, ...second.undo);
  expect(shared().expression).toBe(theirs);
  expect(ruleset().rules[0]).toBe(shared());
});

test.each([
  ['wrapped', ({ expression }) => ({ expression: `(${expression}) and not ssl` })],
  ['made a set', () => ({ expression: `ip.src in {${B} ${A}}` })],
  ['respelt', () => ({ expression: `ip.src==${A}/32` })],
  ['narrowed for good', () => ({ expression: `(ip.src eq ${A} and http.host eq "example.com")` })],
  ['widened for good', () => ({ expression: '(ip.src in {203.0.113.0/24})' })],
  ['given another action', () => ({ action: 'managed_challenge' })],
  ['renamed', () => ({ description: 'keep this' })],
])('a block whose rule was %s is left alone', async (_, edit) => {
  const { block, apply, inspect, editShared } = await start();
  const { undo } = await apply(...(await block(A)));
  await editShared(edit);
  await expect(inspect(undo[0])).rejects.toMatchObject({ code: 'undo_changed' });
});

test.each([
  ['asn', '64500', 'ip.geoip.asnum in {1 64500}', 'ip.geoip.asnum in {645001}'],
  ['country', 'CN', 'ip.src.country in {"RU" "CN"}', 'http.host contains "cn.example"'],
  ['userAgent', 'BadBot', 'lower(http.user_agent) wildcard "*badbot*"', 'not ssl'],
  ['ip', '203.0.113.4', 'ip.src in {203.0.113.4..203.0.113.9}', 'ip.src in {203.0.113.45 1.1.1.1}'],
])('a block by %s is gone only if its rule no longer names the visitor', async (by, value, reworded, other) => {
  const { block, apply, inspect, editShared } = await start();
  const { undo } = await apply(...(await block(value, { by })));
  await editShared(() => ({ expression: reworded }));
  await expect(inspect(undo[0])).rejects.toMatchObject({ code: 'undo_changed' });
  await editShared(() => ({ expression: other }));
  expect(await inspect(undo[0])).toHaveProperty('inPlace');
});

test('a range that was there before a block is not taken for that block reworded', async () => {
  const { block, apply, inspect } = await start();
  await apply(...(await block('203.0.113.0/24', FOR_GOOD)));
  const { undo } = await apply(...(await block(A)));
  await apply(...undo);
  expect(await inspect(undo[0])).toHaveProperty('inPlace');
});

test('an undo warns of a clause that still stops the visitor, unless the same plan removes that first', async () => {
  const { block, apply, inspect, operation } = await start();
  const [one] = (await apply(...(await block(A)))).undo;
  const [range] = (await apply(...(await block('203.0.113.0/24', { mode: 'challenge' })))).undo;
  expect(warningsOf(await inspect(one))).toMatch(/still meet .*challenges.* ip.src in \{203.0.113.0\/24\}/);
  expect([await inspect(range), await operation(one).inspect([range])].map(warningsOf)).toEqual(['', '']);
});

test('a rule that was turned off stays off, and a new block goes in another', async () => {
  const { block, apply, ruleset, editShared } = await start();
  const first = await apply(...(await block(A)));
  await editShared(() => ({ enabled: false }));
  const { previews } = await apply(...(await block([B, '203.0.113.47'])));
  expect(previews[0].warnings[0].en).toContain('turned off');
  expect(ruleset().rules.map(({ enabled }) => enabled)).toEqual([true, true, false, true]);
  await apply(...first.undo);
  expect(ruleset().rules.map(({ enabled }) => enabled)).toEqual([true, true, true]);
});

test('a lost answer is read back by clause, long after, while other clauses come and go', async () => {
  const { block, apply, inspect, operation, undoOf } = await start();
  const [step] = await block(A);
  const inspection = await inspect(step);
  expect(await operation(step).readBack(inspection, Date.now())).toBe('absent');
  await operation(step).send(inspection);
  await apply(...(await block(A, { scope: ['www.example.com'] })));

  const undo = undoOf(step, inspection, await operation(step).readBack(inspection, Date.now() - 600_000));
  const undoing = await inspect(undo);
  expect(await operation(undo).readBack(undoing, Date.now())).toBe('absent');
  await operation(undo).send(undoing);
  expect(await operation(undo).readBack(undoing, Date.now())).toHaveProperty('response');
});

test('a plan is refused before its card if the expression or the zone has no room for it', async () => {
  const { block, inspect, meddle, ruleset, zoneOn } = await start();
  const addresses = Array.from({ length: 40 }, (_, index) => `203.0.113.${index}`);
  const many = await block(addresses, { scope: ['www.example.com'], path: '/login' });
  await expect(inspect(many.at(-1), many.slice(0, -1))).rejects.toThrow('4,096 characters');

  const scope = [zoneOn('free')];
  const rules = `Z(${scope[0]})/rulesets/${ruleset(undefined, scope[0]).id}/rules`;
  for (const path of ['/a', '/b'])
    await meddle('POST', rules, { action: 'block', expression: `http.request.uri.path eq "${path}"` });
  const [[blocking], [challenging]] = [await block(A, { scope }), await block(B, { scope, mode: 'challenge' })];
  await inspect(blocking);
  await expect(inspect(challenging, [blocking])).rejects.toThrow('holds 5 WAF rules');
});

test('the card says what would keep a block from working', async () => {
  const { block, inspect, meddle, ruleset } = await start();
  const said = async (...asked) => warningsOf(await inspect((await block(...asked))[0]));
  expect(await said(A)).toBe('');
  expect(await said(A, { scope: ['nowhere.example.com'] })).toContain('no proxied DNS record');
  expect(await said('172.70.1.1')).toContain("Cloudflare's own");
  expect(await said('45.0.0.0/9')).toContain('very large');
  for (const value of ['10.1.2.3', 'fe80::1', '::ffff:192.168.0.0/112'])
    await expect(said(value)).rejects.toThrow('not a public address');
  for (const value of ['0.0.0.0/0', '2000::/3']) await expect(said(value)).rejects.toThrow('large part');
  for (const value of ['203.0.113', '0x7f.0.0.1', '1.2.3.4/33', '1.2.3.4 or true'])
    await expect(block(value)).rejects.toMatchObject({ failure: 'clarify' });

  const skip = { action: 'skip', action_parameters: { ruleset: 'current' }, description: 'office' };
  await meddle('POST', `Z/rulesets/${ruleset().id}/rules`, { ...skip, expression: 'ip.src in {203.0.113.0/24}' });
  expect(await said(A)).toContain('stop nothing: the earlier skip rule "office"');
  expect(await said('curl', { by: 'userAgent' })).toContain('also matches the earlier skip rule');
  expect(await said('198.51.100.1')).toBe('');
});
