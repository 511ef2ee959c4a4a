import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Server } from 'node:net';
import { pipeline } from 'node:stream';
import { createServer as createTlsServer } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { silentLog, startRedis } from '#test/servers';
import { connectRedis, isWritable, tlsFor } from './connect.ts';

const SECRET = 'the-secret-of-both-servers';

async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

function open(url: string) {
  const redis = connectRedis(url, silentLog);
  onTestFinished(() => redis.disconnect());
  return redis;
}

test('a TLS handshake names the server', async () => {
  const named = Promise.withResolvers();
  const server = createTlsServer({ SNICallback: (name, done) => (named.resolve(name), done(new Error('Heard.'))) });
  open(`rediss://localhost:${await listen(server)}`);
  expect(await named.promise).toBe('localhost');
});

test.each([
  ['rediss://user:password@cache.example.com.:6380/2', { tls: { servername: 'cache.example.com' } }],
  ['REDISS://cache.example.com', { tls: { servername: 'cache.example.com' } }],
  ['rediss://192.0.2.1', { tls: {} }],
  ['rediss://[2001:db8::1]:6380', { tls: {} }],
  ['redis://cache.example.com', {}],
])('%s is reached with %j', (url, options) => expect(tlsFor(url)).toEqual(options));

test('after a promotion, a connection follows its address to the new primary, with or without writes', async () => {
  const servers = await Promise.all([startRedis(SECRET), startRedis(SECRET)]);
  onTestFinished(() => Promise.all(servers.map((server) => server.stop())));
  const [first, second] = servers.map(({ url }) => new URL(url).port);
  let primary = first;
  const endpoint = createServer((socket) => pipeline(socket, connect(Number(primary), '127.0.0.1'), socket, () => {}));
  const url = Object.assign(new URL(servers[0].url), { port: await listen(endpoint) }).href;
  const [writing, idle] = [open(url), open(url)];
  await Promise.all([writing.ping(), idle.ping()]);
  expect(await isWritable(idle)).toBe(true);

  await open(servers[0].url).replicaof('127.0.0.1', second);
  primary = second;
  expect(await isWritable(idle)).toBe(false);
  await expect.poll(() => isWritable(idle)).toBe(true);
  await expect(writing.set('key', 1)).rejects.toThrow('READONLY');
  expect(await writing.set('key', 2)).toBe('OK');
  expect(await open(servers[1].url).get('key')).toBe('2');
});
