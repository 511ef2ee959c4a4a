import { expect, test } from 'vitest';
import { reachOfEntry } from './reach.ts';

const zoneId = 'a'.repeat(32);
const call = (method, uri, rest = {}) => ({ action: { type: 'update' }, raw: { method, uri }, ...rest });

test.each([
  [{ zone: { id: zoneId } }, { zoneId }],
  [call('PATCH', `/client/v4/zones/${zoneId}/settings/ssl?x=1`), { zoneId }],
  [call('POST', `/zones/${zoneId}/purge_cache`, { zone: { id: zoneId } }), 'none'],
  [{ action: { type: 'login' } }, 'none'],
  [call('POST', '/zones'), 'none'],
  [call('POST', '/accounts/1/r2/buckets'), 'none'],
  [call('PUT', '/accounts/1/workers/scripts/api'), 'none'],
  [call('DELETE', '/accounts/1/storage/kv/namespaces/2'), 'none'],
  [{ action: { type: 'create' }, resource: { product: 'r2', type: 'bucket' } }, 'none'],
  [call('POST', '/accounts/1/r2/buckets/media/domains/custom'), 'any'],
  [call('PUT', '/accounts/1/workers/scripts/api/routes'), 'any'],
  [call('DELETE', '/accounts/1/workers/scripts/api'), 'any'],
  [call('PUT', '/accounts/1/tokens/2'), 'any'],
  [call('PATCH', '/accounts/1/dns_settings'), 'any'],
  [call('POST', '/accounts/1/some_new_product'), 'any'],
  [{ resource: { product: 'r2', type: 'custom_domain' } }, 'any'],
  [{ resource: { product: 'workers' }, zone: { name: 'example.com' } }, 'any'],
  [{}, 'any'],
  [null, 'any'],
])('%j reaches %j', (entry, reach) => {
  expect(reachOfEntry(entry)).toEqual(reach);
});
