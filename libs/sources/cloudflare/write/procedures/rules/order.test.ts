import { expect, test } from 'vitest';
import { failure } from '#demo';
import { useCloudflareWriter } from '#test/cloudflare/writer';

const start = useCloudflareWriter();

const rulesOf = (phase, zone = 'example.com') => `Z(${zone})/rulesets/phases/http_request_${phase}/entrypoint/rules`;
const said = ({ warnings }) => warnings.map(({ en }) => en).join(' ');
const FIRST = { position: { index: 1 } };
const PATH = 'http.request.uri.path';

const rule = (phase, fields) => (expression, options?) => [rulesOf(phase), { expression, ...fields, ...options }];
const redirect = rule('dynamic_redirect', {
  action_parameters: { from_value: { target_url: { value: 'https://example.org/' } } },
});
const block = rule('firewall_custom', { action: 'block' });
const skip = rule('firewall_custom', { action: 'skip', action_parameters: { ruleset: 'current' } });
const cache = rule('cache_settings', { action_parameters: { cache: true } });
const at = (host) => `http.host eq "${host}" and ${PATH} eq "/new"`;

/** The last rule's card. `apply` proves that it is the same before and after the others are added. */
test.each([
  ['follows its like', [redirect(`${PATH} == "/event"`)], /^This rule can never fire.* by "event-page"/],
  ['is narrower', [redirect(`http.host eq "www.example.com" and ${PATH} eq "/event"`)], /never fire/],
  ['is shared out', [redirect(`${PATH} in {"/blog" "/event"}`)], /never fire.* by "old-blog", "event-page"/],
  [
    'follows a new one',
    [redirect(`starts_with(${PATH}, "/a")`, FIRST), redirect(`${PATH} eq "/ab"`)],
    /never fire.* by #1/,
  ],
  [
    'follows a disabled one',
    [redirect(`${PATH} contains "/a"`, { enabled: false }), redirect(`${PATH} eq "/a"`)],
    /^$/,
  ],
  ['asks for two addresses at once', [block('ip.src eq 192.0.2.1 and ip.src eq 192.0.2.2')], /^[^.]*no request can/],
  ['has a path without its slash', [redirect(`${PATH} eq "sale"`)], /no request can meet/],
  ['asks for either address', [block('ip.src eq 192.0.2.1 or ip.src eq 192.0.2.2')], /^Every request[^.]*\.$/],
  ['is wider', [redirect(`starts_with(${PATH}, "/event")`)], /^$/],
  ['cuts one off', [redirect(`starts_with(${PATH}, "/event")`, FIRST)], /^After this, "event-page" can never fire/],
  [
    'blocks after a skip',
    [skip('ip.src in {192.0.2.0/24}', FIRST), block('ip.src eq 192.0.2.9')],
    /^This rule can never fire(?!.*blocked)/,
  ],
  ['blocks after a challenge', [block(`${PATH} eq "/login"`)], /^Every request[^.]*\.$/],
  [
    'skips after its block',
    [skip(`${PATH} eq "/.env" and ip.src eq 192.0.2.9`)],
    /^This rule can never fire(?!.*get through)/,
  ],
  [
    'skips after blocks',
    [skip('ip.src eq 192.0.2.9')],
    /^(?!.*get through).*"block-admin-probes", "challenge-login" can still block/,
  ],
  ['skips first', [skip('ip.src eq 192.0.2.9', FIRST)], /get through/],
  ['skips other paths', [skip(`starts_with(${PATH}, "/hooks/")`)], /get through/],
  ['caches before a bypass', [cache(`${PATH} eq "/api/list"`, FIRST)], /never take effect.*"bypass-api"/],
  ['caches after a bypass', [cache(`${PATH} eq "/api/list"`)], /^$/],
  ['names a DNS-only host', [redirect(at('mail.example.com'))], /no proxied DNS record for mail.example.com\.$/],
  [
    'names no record',
    [redirect('http.request.full_uri wildcard "https://old.example.com/a*"')],
    /record for old.example.com/,
  ],
  ['names a delegated host', [block(at('a.lab.example.com'))], /record for a.lab.example.com/],
  ['names proxied hosts', [redirect(`(${at('www.example.com')}) or (${at('a.preview.example.com')})`)], /^$/],
  [
    'names a host of the plan',
    [['Z/dns_records', { type: 'A', name: 'go', content: '192.0.2.1', proxied: true }], redirect(at('go.example.com'))],
    /^$/,
  ],
])('the card of a rule that %s', async (_, calls, words) => {
  const { step, apply } = await start();
  const steps = await Promise.all(calls.map((call) => step('POST', ...call)));
  expect(said((await apply(...steps)).previews.at(-1))).toMatch(words);
});

test('an edit can leave a rule unable to fire', async () => {
  const { demo, step, inspect } = await start();
  const { rules } = demo.account.zone('example.com').rulesets.find(({ phase }) => phase.endsWith('redirect'));
  const planned = await step('PATCH', `${rulesOf('dynamic_redirect')}/${rules[1].id}`, {
    expression: `${PATH} eq "/blog"`,
  });
  expect(said((await inspect(planned)).preview)).toMatch(/never fire.*"old-blog"/);
});

test('a rule that is asked for twice is in place, unless the position would give it another effect', async () => {
  const { step, apply, inspect } = await start();
  const again = async (options?) => inspect(await step('POST', ...skip('ip.src eq 192.0.2.9', options)));
  await apply(await step('POST', ...skip('ip.src eq 192.0.2.9')));
  expect(await again()).toHaveProperty('inPlace');
  expect(await again({ position: { after: '' } })).toHaveProperty('inPlace');
  await expect(again(FIRST)).rejects.toThrow('exists, but at position 3');
  expect(await again({ logging: { enabled: false } })).not.toHaveProperty('inPlace');
});

test("what the zone's plan forbids gets no card, also when only the steps together exceed it", async () => {
  const { step, inspect } = await start();
  const free = (last, action = 'block') =>
    step('POST', rulesOf('firewall_custom', 'example.net'), { expression: `ip.src eq 192.0.2.${last}`, action });
  await expect(inspect(await free(1, 'log'))).rejects.toThrow('needs the Enterprise plan');
  const steps = await Promise.all([1, 2, 3, 4].map((last) => free(last)));
  expect(await inspect(steps[2], steps.slice(0, 2))).toHaveProperty('memo');
  await expect(inspect(steps[3], steps.slice(0, 3))).rejects.toThrow('holds 5 WAF rules');
});

test("a rule's card needs no right to read DNS, but does not pass over an outage", async () => {
  const { demo, step, inspect } = await start();
  const planned = await step('POST', ...redirect(at('mail.example.com')));
  let reply = failure(403, 10_000, 'Authentication error');
  demo.intercept(({ path }) => (path.endsWith('/dns_records') ? reply : undefined));
  expect(said((await inspect(planned)).preview)).toBe('');
  reply = { status: 200, body: '<html>' };
  await expect(inspect(planned)).rejects.toMatchObject({ code: 'cloudflare_unavailable' });
});

test('every cache setting can be set', async () => {
  const { step, apply, writes } = await start();
  const action_parameters = {
    strip_etags: true,
    strip_last_modified: true,
    strip_set_cookie: true,
    origin_range_requests: { mode: 'on' },
    shared_dictionary: { match_pattern: '/app-*.js' },
    vary: { default: { action: 'bypass' }, headers: { accept: { action: 'normalize', media_types: ['image/webp'] } } },
  };
  await apply(await step('POST', ...cache(`${PATH} eq "/a"`, { action_parameters })));
  expect(writes()[0].body.action_parameters).toEqual(action_parameters);
});
