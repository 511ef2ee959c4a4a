import { readFileSync } from 'node:fs';
import { connect, isIP } from 'node:net';
import mysql, { type PoolOptions, type SslOptions } from 'mysql2';
import { isRecord, parseJson } from '#libs/base';
import { invalidSettings } from '#libs/sources/kit';

const DEFAULT_PORT = 3306;
const driver = mysql as typeof mysql & { ConnectionConfig: { getSSLProfile(name: string): SslOptions } };

/**
 * These patterns match the URL parameters by which the clients of MySQL, MariaDB, Java, Go, Python and Prisma ask for
 * TLS. A name is matched in lower case, with `-`, `_` and `.` removed.
 */
const ABOUT_TLS = /ssl|tls|certificate|securetransport/;
const SWITCH = /^((use|require|enable)?(ssl|tls)(mode|enabled?|required)?|requiresecuretransport)$/;
const CHECK = /^(sslaccept|sslverify(servercert|cert|identity)?|verifyservercertificate|sslcheckhostname)$/;
const OFF = /^(false|0|off|no|none|disabled?)$/i;
const FILES: [RegExp, 'ca' | 'cert' | 'key'][] = [
  [/^((ssl|tls)(ca|cafile|cacert|rootcert)|serversslcert)$/, 'ca'],
  [/^(ssl|tls)cert$/, 'cert'],
  [/^(ssl|tls)key$/, 'key'],
];

/**
 * Turns a database URL into the driver's options. If the URL asks for TLS in any way, the server's certificate and host
 * name are verified.
 */
export function connectionOptions(address: string): PoolOptions {
  const url = new URL(address);
  let ssl: SslOptions | undefined;
  for (const [name, value] of new URL(address).searchParams) {
    const spelling = name.toLowerCase().replace(/[-_.]/g, '');
    if (!ABOUT_TLS.test(spelling)) continue;
    url.searchParams.delete(name);
    const options = tlsOptions(name, spelling, value);
    if (options) ssl = { verifyIdentity: true, ...ssl, ...options };
  }
  if (!ssl) return { uri: url.href };

  const host = url.hostname.replace(/^\[|\]$/g, '');
  if (!isIP(host)) return { uri: url.href, ssl };
  // For an IP address, the driver gives Node no server name. Node then checks the certificate against the socket's
  // `_host`, or else against "localhost". So `_host` is set here.
  const socket = { host, port: Number(url.port || DEFAULT_PORT), noDelay: true, keepAlive: true };
  return { uri: url.href, ssl, stream: () => Object.assign(connect(socket), { _host: host }) };
}

function tlsOptions(name: string, spelling: string, value: string): SslOptions | undefined {
  const file = FILES.find(([pattern]) => pattern.test(spelling))?.[1];
  if (file) return { [file]: readPem(name, value) };
  if (!SWITCH.test(spelling) && !CHECK.test(spelling)) {
    throw invalidSettings({
      en: `SQL_URL has the TLS parameter ${name}, which is not supported. Use ssl-mode, ssl-ca, ssl-cert and ssl-key.`,
      ko: `SQL_URL의 TLS 파라미터 ${name}은(는) 지원하지 않습니다. ssl-mode, ssl-ca, ssl-cert, ssl-key를 쓰세요.`,
    });
  }
  if (OFF.test(value)) return undefined;
  // The driver has two forms of its own: "Amazon RDS" names its list of Amazon's certificate authorities, and JSON
  // gives its TLS options directly.
  if (value === 'Amazon RDS') return driver.ConnectionConfig.getSSLProfile(value);
  const options = parseJson(value);
  return isRecord(options) ? options : {};
}

function readPem(name: string, path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    throw invalidSettings({
      en: `The file that ${name} names in SQL_URL cannot be read. Give its full path.`,
      ko: `SQL_URL의 ${name}에 지정한 파일을 읽을 수 없습니다. 전체 경로를 적어 주세요.`,
    });
  }
}
