import { expect, test } from 'vitest';
import { proxyFor, readProxySettings } from './proxy.ts';

const BOTH = { HTTP_PROXY: 'http://plain.test:1', HTTPS_PROXY: 'http://secure.test:2' };
const through = (env, address) => proxyFor(readProxySettings(env), address)?.host;

test.for([
  [BOTH, 'https://api.test', 'secure.test:2'],
  [BOTH, 'wss://api.test', 'secure.test:2'],
  [BOTH, 'http://api.test', 'plain.test:1'],
  [{ HTTP_PROXY: 'plain.test:1' }, 'https://api.test', 'plain.test:1'],
  [{ HTTPS_PROXY: 'secure.test:2' }, 'http://api.test', undefined],
  [{ ...BOTH, https_proxy: 'https://lower.test/' }, 'https://api.test', 'lower.test'],
  [{ NO_PROXY: 'other.test', HTTPS_PROXY: '' }, 'https://api.test', undefined],
  [{ ...BOTH, OPSGATE_HOST: '192.0.2.7' }, 'http://192.0.2.7:8470', undefined],
])('with %j, %s goes through %s', ([env, address, proxy]) => {
  expect(through(env, address)).toBe(proxy);
});

test.for(['localhost', 'app.localhost.', '127.0.0.1', '127.8.9.1', '[::1]', '[::ffff:127.0.0.1]', '0.0.0.0'])(
  '%s is never reached through the proxy',
  (host) => expect(through(BOTH, `http://${host}:8470`)).toBeUndefined(),
);

test.for([
  ['*', 'https://api.test', true],
  ['a.test, Corp.Test', 'https://loki.corp.test', true],
  ['a.test; corp.test', 'https://a.test', true],
  ['corp.test', 'https://corp.test.', true],
  ['.corp.test', 'https://corp.test', true],
  ['*.corp.test', 'https://a.b.corp.test', true],
  ['corp.test', 'https://notcorp.test', false],
  ['corp.test:443', 'https://corp.test', true],
  ['corp.test:9090', 'https://corp.test', false],
  ['10.0.0.0/8', 'http://10.20.30.40:9090', true],
  ['10.0.0.0/8', 'http://11.0.0.1', false],
  ['0.2.1', 'http://192.0.2.1', false],
  ['192.0.2.1:80', 'http://192.0.2.1', true],
  ['2001:db8::/32', 'http://[2001:db8::5]', true],
  ['2001:db8::5', 'http://[2001:db8::5]', true],
  ['[2001:db8::5]:81', 'http://[2001:db8::5]:81', true],
  ['10.0.0.0/99 10.0.0.0/ 10.0.0.0/x', 'http://10.0.0.1', false],
])('NO_PROXY=%s and %s: direct is %s', ([NO_PROXY, address, isDirect]) => {
  expect(through({ ...BOTH, NO_PROXY }, address) === undefined).toBe(isDirect);
});

test.for([
  'socks5://proxy.test',
  'http://me:hunter2#@proxy.test',
  'http://me:12/hunter2@proxy.test',
  'http://me:hunter2%@proxy.test',
  'http://proxy.test/hunter2.pac',
])('%s is refused by the name of its variable', (https_proxy) => {
  expect(() => readProxySettings({ https_proxy })).toThrow(/^(?!.*hunter2)https_proxy must be/);
});
