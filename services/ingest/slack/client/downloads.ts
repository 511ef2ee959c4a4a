// Downloads a file that a person attached. The request carries the bot token, so it goes only to Slack's file host.
import { z } from 'zod';
import { OpsError, readBounded, type Phrase } from '#libs/base';
import { fileTooLarge, MAX_FILE_BYTES } from '#libs/messages';
import type { SlackSettings } from './settings.ts';

const FILE_HOST = 'https://files.slack.com';
const TIMEOUT_MS = 10_000;

/** A file as a message lists it. Slack leaves out most fields of a file that is deleted, or of another organization. */
export const SlackFile = z
  .object({
    name: z.string().nullish(),
    mimetype: z.string().nullish(),
    size: z.number().nullish(),
    url_private_download: z.string().nullish(),
  })
  .catch({});
export type SlackFile = z.infer<typeof SlackFile>;

/** Returns the file's text. Throws an `OpsError` that tells the asker what to do. */
export type Download = (file: SlackFile) => Promise<string>;

const CAUSES = {
  elsewhere: {
    en: 'Slack does not hold it. Upload the file itself, and not a link to it.',
    ko: 'Slack에 저장된 파일이 아닙니다. 링크 대신 파일을 직접 올려 주세요.',
  },
  denied: {
    en: 'Slack refused it. Ask an admin to check that the app has the scope files:read, or paste the records.',
    ko: 'Slack이 거부했습니다. 관리자에게 앱의 files:read 권한 확인을 요청하거나 레코드를 붙여 넣어 주세요.',
  },
  failed: {
    en: 'Slack did not send all of it. Attach it again.',
    ko: 'Slack에서 파일을 끝까지 받지 못했습니다. 다시 첨부해 주세요.',
  },
} satisfies Record<string, Phrase>;

function notDownloaded({ en, ko }: Phrase, cause?: unknown): OpsError {
  return new OpsError(
    { en: `I could not download the file. ${en}`, ko: `파일을 내려받지 못했습니다. ${ko}` },
    { code: 'slack_download', cause },
  );
}

export function createDownload(
  { botToken, apiUrl }: Pick<SlackSettings, 'botToken' | 'apiUrl'>,
  timeoutMs = TIMEOUT_MS,
): Download {
  // An API at another address is given the token already, and may serve the files too.
  const api = new URL(apiUrl);
  const hosts = [FILE_HOST, ...(api.hostname === 'slack.com' ? [] : [api.origin])];

  async function fetchBytes(url: URL): Promise<Buffer> {
    const response = await fetch(url, {
      headers: { authorization: `Bearer ${botToken}` },
      redirect: 'manual',
      signal: AbortSignal.timeout(timeoutMs),
    });
    // Without the scope, Slack redirects to its sign-in page, or sends that page as if it were the file.
    if (response.status === 200 && !response.headers.get('content-type')?.startsWith('text/html')) {
      return readBounded(response.body, MAX_FILE_BYTES, fileTooLarge);
    }
    await response.body?.cancel();
    throw notDownloaded(response.status <= 403 ? CAUSES.denied : CAUSES.failed);
  }

  return async ({ size, url_private_download: address }) => {
    const url = URL.parse(address ?? '');
    if (!url || !hosts.includes(url.origin) || !url.pathname.startsWith('/files-pri/'))
      throw notDownloaded(CAUSES.elsewhere);
    if ((size ?? 0) > MAX_FILE_BYTES) throw fileTooLarge();
    const bytes = await fetchBytes(url).catch((error: unknown) => {
      throw error instanceof OpsError ? error : notDownloaded(CAUSES.failed, error);
    });
    if (bytes.length < (size ?? 0)) throw notDownloaded(CAUSES.failed);
    return new TextDecoder().decode(bytes);
  };
}
