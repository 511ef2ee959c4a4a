import type { Phrase } from '#libs/base';

/**
 * Advice for connection failures. It is chosen by the error's message, because the MySQL driver gives every TLS failure
 * the same code.
 */
const REMEDIES: [RegExp, Phrase][] = [
  [
    /self.signed certificate|unable to (verify the first|get (local )?issuer) certificate/,
    {
      en: "Its certificate is not from an authority that opsgate trusts. Ask an admin to add the authority's file to SQL_URL, as sslrootcert=/path/ca.pem.",
      ko: '인증서를 발급한 기관을 신뢰할 수 없습니다. 관리자에게 SQL_URL에 sslrootcert=/path/ca.pem 형식으로 인증 기관 파일을 추가해 달라고 요청하세요.',
    },
  ],
  [
    /does not match certificate/,
    {
      en: 'Its certificate is for another name. Ask an admin to use that name in SQL_URL.',
      ko: '인증서에 적힌 이름이 접속 주소와 다릅니다. 관리자에게 SQL_URL에 인증서의 이름을 써 달라고 요청하세요.',
    },
  ],
  [
    /certificate has expired/,
    {
      en: 'Its certificate has expired. Ask an admin to renew it.',
      ko: '인증서가 만료되었습니다. 관리자에게 갱신을 요청하세요.',
    },
  ],
  [
    /^(ENOENT|EACCES):/,
    {
      en: 'A file that SQL_URL names cannot be read. Ask an admin to check its path.',
      ko: 'SQL_URL에 지정한 파일을 읽을 수 없습니다. 관리자에게 경로를 확인해 달라고 요청하세요.',
    },
  ],
  [
    /does not support (SSL|secure)/,
    {
      en: 'SQL_URL asks for TLS, which the server does not offer. Ask an admin to turn it on there.',
      ko: 'SQL_URL은 TLS를 요구하지만 서버가 지원하지 않습니다. 관리자에게 서버에서 TLS를 켜 달라고 요청하세요.',
    },
  ],
];

const TRY_AGAIN: Phrase = {
  en: 'Try again, or ask an admin to check the server and SQL_URL.',
  ko: '다시 시도하거나 관리자에게 서버와 SQL_URL을 확인해 달라고 요청하세요.',
};

/** What to do about a connection that failed with this message. */
export const remedyFor = (message: string): Phrase =>
  REMEDIES.find(([pattern]) => pattern.test(message))?.[1] ?? TRY_AGAIN;
