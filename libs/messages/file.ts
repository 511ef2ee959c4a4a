// The limit on a file that comes with a question.
import { refusal, type OpsError } from '#libs/base';

/** Room for over 5,000 DNS records. As JSON, such a file still fits in the body of an HTTP request. */
export const MAX_FILE_BYTES = 500_000;

export function fileTooLarge(): OpsError {
  const limit = `${MAX_FILE_BYTES / 1_000} kB`;
  return refusal('file_too_large', {
    en: `The file is larger than ${limit}, so I did not read it. Send it in parts.`,
    ko: `파일이 한도(${limit})보다 커서 읽지 않았습니다. 나누어 보내 주세요.`,
  });
}
