import { expect, test } from 'vitest';
import { useCloudflareReader } from '#test/cloudflare/reader';

const start = useCloudflareReader();

test('watches stop at a quarter of the quota, less what is reserved, and a question goes on', async () => {
  const { demo, api, account, open } = await start({ policy: { requestsPer5Minutes: 40 } });
  const watch = (reserved) => open({ allowance: { pace: 'trial', reserved } }).api;
  const readPages = async (reader, first) => {
    for (let page = first; ; page++) await reader.get(account, '/zones', { query: { page } });
  };
  await expect(readPages(watch({ 'Cloudflare API': 4 }), 1)).rejects.toMatchObject({ code: 'rate_limited' });
  expect(demo.requests).toHaveLength(6);
  await expect(readPages(watch({}), 20)).rejects.toMatchObject({ code: 'rate_limited' });
  expect(demo.requests).toHaveLength(10);
  expect(await api.get(account, '/zones')).toHaveLength(12);
});
