import { expect, test } from 'vitest';
import { useCloudflareWriter } from '#test/cloudflare/writer';

const start = useCloudflareWriter();

const RECORDS = 'Z/dns_records';
const a = (name, options = {}) => ({ type: 'A', name, content: '192.0.2.1', ...options });
const txt = (name, content) => ({ type: 'TXT', name, content });
const cname = (name, content = 'vendor.example', options = {}) => ({ type: 'CNAME', name, content, ...options });
const ns = (name, content = 'ns.vendor.example') => ({ type: 'NS', name, content });
const PROXIED = { proxied: true };
const said = ({ warnings }) => warnings.map(({ en }) => en).join(' ');
const pathOf = (demo, name) =>
  `${RECORDS}/${demo.account.zone('example.com').records.find((one) => one.name === name).id}`;

/** The last record's card. `apply` proves that it is the same before and after the others are added. */
test.each([
  ['proxies a DNS-only name', [a('mail', PROXIED)], true, /proxies all of mail.example.com, also its DNS-only A 198/],
  [
    'proxies over IPv6',
    [{ ...a('mail', PROXIED), type: 'AAAA', content: '2001:db8::1' }],
    true,
    /^This proxies all.*stops\.$/,
  ],
  ['proxies a name of the same plan', [a('x'), a('x', { content: '192.0.2.2', ...PROXIED })], true, /proxies all/],
  ['is DNS only in vain', [a('api')], false, /^"DNS only" has no effect(?!.*not proxied)/],
  [
    'is below a delegation',
    [a('api.lab')],
    false,
    /^This has no effect: lab.example.com is delegated \(NS ns1.dns-host.example\)[^.]*\. Make the change there\.$/,
  ],
  ['is far below one', [txt('_a.b.c.lab', 'x')], false, /lab.example.com is delegated/],
  ['is below two', [ns('a.lab'), a('*.a.lab')], false, /: lab.example.com is delegated/],
  ['is below a new one', [ns('dept'), a('www.dept')], false, /dept.example.com is delegated/],
  ['only ends like one', [a('a.slab', PROXIED)], false, /^$/],
  ['is glue', [ns('dept', 'ns.dept.example.com'), a('ns.dept')], false, /^$/],
  [
    'hides records',
    [txt('c.b', 'x'), ns('b')],
    true,
    /stop being answered: a.b.example.com A 192.0.2.12, c.b.example.com TXT x\./,
  ],
  ['hides many', [ns('_domainkey')], true, /stop being answered: .* \(\+4\)\./],
  ['is a second DMARC policy', [txt('_dmarc', 'v=DMARC1; p=reject')], true, /its DMARC record.*apply none/],
  ['is one in other letters', [txt('_DMARC', '"V = dmarc1;" " p=none"')], true, /its DMARC record/],
  ['is a second DKIM key', [txt('s1._domainkey', 'k=rsa; p=AAAA')], true, /its DKIM record/],
  ['is a second SPF record', [txt('@', 'v=spf1 -all')], true, /its SPF record/],
  [
    'is a second MTA-STS record',
    [txt('_mta-sts', 'v=STSv1; id=1'), txt('_mta-sts', 'v=STSv1; id=2')],
    true,
    /its MTA-STS/,
  ],
  ['is a CNAME beside a policy', [cname('_dmarc')], true, /^A CNAME must be the only record.*TXT v=DMARC1/],
  ['is a key beside a CNAME', [cname('k._domainkey'), txt('k._domainkey', 'p=AAAA')], true, /has CNAME vendor.example/],
  ['is a second token of one kind', [txt('@', 'site-check=1'), txt('@', 'site-check=2')], false, /replaces nothing/],
  ['is an MX beside an A', [{ type: 'MX', name: 'api', content: '10 mx.example.net' }], true, /^An MX[^.]*\.$/],
  [
    'is a second MX',
    [{ type: 'MX', name: '@', content: '5 mx.example.net' }],
    true,
    /has: MX mail.example.com, MX mail2.example.com\.$/,
  ],
  ['is a DMARC policy at the apex', [txt('@', 'v=DMARC1; p=none')], false, /under _dmarc. At example.com this has no/],
  ['is a DKIM key at its bare selector', [txt('s9', 'v=DKIM1; p=AAAA')], false, /under _domainkey/],
  ['allows DMARC reports', [txt('example.org._report._dmarc', 'v=DMARC1')], false, /^$/],
  ['is a first DKIM key', [txt('new._domainkey', 'v=DKIM1; p=AAAA')], false, /^$/],
  ["is a vendor's DKIM key", [cname('new._domainkey')], false, /^$/],
  ['is a token beside SPF', [txt('@', 'site-check=1')], false, /^$/],
  ['is a token beside a proxied CNAME', [txt('www', 'site-check=1')], false, /^$/],
  ['is an alias of a proxied name', [cname('alias', 'api.example.com')], false, /^$/],
  ['is an alias of a DNS-only name', [cname('alias', 'mail.example.com')], false, /not proxied/],
])('the card of a record that %s', async (_, records, highRisk, words) => {
  const { step, apply } = await start();
  const steps = await Promise.all(records.map((record) => step('POST', RECORDS, record)));
  const preview = (await apply(...steps)).previews.at(-1);
  expect(said(preview)).toMatch(words);
  expect(preview.highRisk).toBe(highRisk);
});

test('an edit is judged with the other addresses of its name', async () => {
  const { demo, step, apply } = await start();
  const edit = async (path, changes) => (await apply(await step('PATCH', path, changes))).previews[0];
  const { responses } = await apply(await step('POST', RECORDS, a('mail')));
  const [first, second] = [pathOf(demo, 'mail.example.com'), `${RECORDS}/${responses[0].result.id}`];

  expect(said(await edit(first, { comment: 'Mail' }))).toBe('');
  expect(await edit(first, PROXIED)).toMatchObject({
    highRisk: true,
    warnings: [{ en: expect.stringMatching('proxies all') }],
  });
  expect(said(await edit(second, PROXIED))).toBe('');
  expect(said(await edit(second, { proxied: false }))).toMatch(/^"DNS only" has no effect(?!.*not proxied)/);
  expect(said(await edit(first, { proxied: false }))).toMatch(/its A 192.0.2.1 will not be proxied either/);
});

test('an undo is judged with the addresses that its name has gained since', async () => {
  const { step, apply, meddle } = await start();
  const added = await apply(await step('POST', RECORDS, a('x', PROXIED)));
  await meddle('POST', RECORDS, a('x.example.com', { content: '192.0.2.2' }));
  expect((await apply(...added.undo)).previews).toMatchObject([
    { highRisk: true, warnings: [{ en: expect.stringContaining('its A 192.0.2.2 will not be proxied either') }] },
  ]);

  const { responses } = await apply(await step('POST', RECORDS, a('y', PROXIED)));
  const edit = await apply(await step('PATCH', `${RECORDS}/${responses[0].result.id}`, { proxied: false }));
  await meddle('POST', RECORDS, a('y.example.com', { content: '192.0.2.2' }));
  expect((await apply(...edit.undo)).previews).toMatchObject([
    { highRisk: true, warnings: [{ en: expect.stringContaining('proxies all of y.example.com') }] },
  ]);
});

test('an undo does not warn of an address that it removes first', async () => {
  const { step, apply } = await start();
  const records = [a('x', PROXIED), a('x', { content: '192.0.2.2' })];
  const { undo } = await apply(...(await Promise.all(records.map((record) => step('POST', RECORDS, record)))));
  expect((await apply(...undo)).previews.map(said)).toEqual(['', '']);
});

test("a secret in a record's comment is never shown, and never overwritten by its mask", async () => {
  const { demo, step, apply, inspect, operation, program } = await start();
  const comment = 'Vendor login, password=hunter2-planted';
  const planned = await step('POST', RECORDS, a('x', { comment }));
  const [inspection, sentAt] = [await inspect(planned), Date.now()];
  await operation(planned).send(inspection);
  const receipt = await operation(planned).readBack(inspection, sentAt);
  expect(receipt.proof).toBeDefined();

  const path = pathOf(demo, 'x.example.com');
  const { result: seen } = await program().request('GET', path);
  expect(seen.comment).toBe('Vendor login, password=[hidden]');
  const sentBack = await apply(await step('PATCH', path, { ...seen, ttl: 300 }));
  expect(demo.account.zone('example.com').records.at(-1)).toMatchObject({ comment, ttl: 300 });
  expect(JSON.stringify([inspection.preview, receipt.response, sentBack.previews])).not.toContain('hunter2');

  await expect(inspect(await step('PATCH', path, { comment: `Old. ${seen.comment}` }))).rejects.toThrow('destroy it');
  const rotated = await inspect(await step('PATCH', path, { comment: comment.replace('hunter2', 'hunter3') }));
  expect(said(rotated.preview)).toContain('rewrites the comment');
});

test('a custom domain below a delegation says so', async () => {
  const { step, inspect } = await start();
  const planned = await step('POST', 'A/r2/buckets/sandbox/domains/custom', { domain: 'cdn.lab.example.com' });
  expect(said((await inspect(planned)).preview)).toContain('lab.example.com is delegated');
});

test('a proxied record with private routing is made, edited and put back', async () => {
  const { demo, step, apply } = await start();
  await apply(await step('POST', RECORDS, a('inner', { content: '10.0.0.1', ...PROXIED, private_routing: true })));
  const path = pathOf(demo, 'inner.example.com');
  await apply(await step('PATCH', path, { comment: 'Tunnel' }));
  const { undo, responses } = await apply(await step('PATCH', path, { content: '192.0.2.1', private_routing: false }));
  expect(responses[0].result).not.toHaveProperty('private_routing');
  await apply(...undo);
  expect(demo.account.zone('example.com').records.at(-1)).toMatchObject({ content: '10.0.0.1', private_routing: true });
});

test('an HTTPS record is found however Cloudflare spells it', async () => {
  const { step, inspect, operation, meddle } = await start();
  const https = (name, content) => step('POST', RECORDS, { type: 'HTTPS', name, content });
  await meddle('POST', RECORDS, { type: 'HTTPS', name: 'dot', data: { priority: 1, target: 'a.example.', value: '' } });
  expect(await inspect(await https('dot', '1 a.example.'))).toHaveProperty('inPlace');
  expect(await inspect(await https('svc', '1 . alpn=h2'))).toHaveProperty('inPlace');

  const planned = await https('new', '1 . alpn=h3,h2  no-default-alpn port="8443"');
  const [inspection, sentAt] = [await inspect(planned), Date.now()];
  await operation(planned).send(inspection);
  expect(await operation(planned).readBack(inspection, sentAt)).toMatchObject({ response: { success: true } });
});
