import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { MAX_FILE_BYTES } from '#libs/messages';
import { createDownload } from './downloads.ts';

async function downloadFrom(respond, file = {}, timeoutMs?) {
  const server = createServer((_, response) => respond(response)).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const download = createDownload({ botToken: 'xoxb-1', apiUrl: `${origin}/api/` }, timeoutMs);
  return download({ url_private_download: `${origin}/files-pri/T1-F1/download/a.zone`, ...file });
}

test('gives the text without its byte order mark', async () => {
  expect(await downloadFrom((response) => response.end('\uFEFF이름'))).toBe('이름');
});

test.each([
  ['more than it said', (response) => response.end(Buffer.alloc(MAX_FILE_BYTES + 1)), { size: 1 }, 'larger than'],
  ['less than it said', (response) => response.end('www A 192.0.2.1'), { size: 16 }, 'did not send all'],
  ['a sign-in page', (response) => response.setHeader('content-type', 'text/html').end('<html>'), {}, 'files:read'],
  ['an error', (response) => response.writeHead(503).end(), {}, 'Attach it again'],
  ['no address', (response) => response.end(), { url_private_download: undefined }, 'does not hold it'],
])('fails when Slack sends %s', async (_, respond, file, reason) => {
  await expect(downloadFrom(respond, file)).rejects.toThrow(reason);
});

test('gives up on a file that never ends', async () => {
  await expect(downloadFrom((response) => response.write('www'), {}, 50)).rejects.toThrow('did not send all');
});
