// Searches Zero Trust Gateway's analytics for staff traffic to MCP servers that bypasses the approved MCP portals.
import pMap from 'p-map';
import { z } from 'zod';
import { counted, resolveWindow, windowParams, type Window } from '#libs/base';
import { formatCount } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { Account, CloudflareApi } from '../api.ts';
import { markUnsettled } from '../caveats.ts';
import { WindowError } from '../errors.ts';
import { MAX_ROWS } from '../analytics/query.ts';
import { splitWindow, timeFilter } from '../analytics/window.ts';
import { parse } from '../kit/parse.ts';
import { scanAccounts, sumBy } from '../kit/scan.ts';
import { accountColumn, LABEL, toTables, yesNo, type Columns } from '../kit/wording.ts';

const SLICES_AT_ONCE = 4;

/** The query for Gateway's requests. It filters on URLs but never returns them, since an MCP URL often holds a key. */
const REQUESTS = `query ($account: string!, $filter: AccountGatewayL7RequestsAdaptiveGroupsFilter_InputObject!) {
  viewer { accounts(filter: { accountTag: $account }) {
    rows: gatewayL7RequestsAdaptiveGroups(filter: $filter, limit: ${MAX_ROWS}, orderBy: [count_DESC]) {
      count dimensions { httpHost email action }
    }
  } }
}`;
const Group = z.object({
  count: z.number(),
  dimensions: z.object({ httpHost: z.string().toLowerCase(), email: z.string().toLowerCase(), action: z.string() }),
});
type Group = z.infer<typeof Group>;
const Viewer = z.object({ accounts: z.tuple([z.object({ rows: z.array(Group) })]) });

/** Parses the `hostname` field, which is a host name for a portal but a whole URL for a server. */
const Endpoint = z
  .object({ hostname: z.string() })
  .transform(({ hostname }) => URL.parse(hostname.includes('://') ? hostname : `https://${hostname}`))
  .pipe(z.instanceof(URL));

/** Filters that match "mcp" as a word in the host name or at the end of the path. /docs/mcp/intro does not match. */
const CONVENTIONS = [
  ...['mcp.%', 'mcp-%', '%.mcp.%', '%.mcp-%', '%-mcp.%', '%-mcp-%'].map((httpHost_like) => ({ httpHost_like })),
  ...['%/mcp', '%/mcp/', '%/mcp?%', '%/mcp/?%', '%/mcp/sse%', '%/mcp/message%'].map((url_like) => ({ url_like })),
];

const BLIND_SPOTS = {
  en: 'This goes by host names and paths, since Gateway analytics hold no headers or bodies, so an ordinary site can match. It cannot see local (stdio) servers, devices outside Gateway, traffic that is not decrypted, or unregistered servers at other addresses.',
  ko: 'Gateway 분석에는 헤더와 본문이 없어 호스트 이름과 경로로만 추정하므로 일반 사이트가 섞일 수 있습니다. 로컬(stdio) 서버, Gateway를 거치지 않는 기기, 복호화하지 않는 트래픽, 다른 형태의 주소를 쓰는 미등록 서버는 보이지 않습니다.',
};
const CUT = {
  en: `Cloudflare returns at most ${formatCount(MAX_ROWS)} rows, so the quietest connections are missing. Ask for a shorter window.`,
  ko: `Cloudflare는 최대 ${formatCount(MAX_ROWS)}행만 돌려주므로 요청이 적은 연결이 빠져 있습니다. 구간을 줄여서 다시 조회해 주세요.`,
};

interface Connection {
  host: string;
  /** The user's email. Null when Gateway does not know the user, as happens behind a proxy endpoint. */
  user: string | null;
  requests: number;
  blocked: number;
  portal: boolean;
  /** Whether the host belongs to a server that the account has registered for its portals. */
  registered: boolean;
}

async function readGroups(api: CloudflareApi, account: Account, window: Window, signs: object[]): Promise<Group[]> {
  async function read(slice: Window): Promise<Group[]> {
    const filter = { ...timeFilter(slice), OR: signs };
    const [{ rows }] = parse(Viewer, await api.graphql(account, REQUESTS, { account: account.id, filter })).accounts;
    if (rows.length >= MAX_ROWS) api.run.incomplete(CUT);
    return rows;
  }
  return read(window).catch(async (error: unknown) => {
    if (!(error instanceof WindowError && error.exceeded === 'width' && error.limitSeconds)) throw error;
    return (await pMap(splitWindow(window, error.limitSeconds), read, { concurrency: SLICES_AT_ONCE })).flat();
  });
}

/**
 * Reads an account's MCP connections. If the portals cannot be listed, the whole account fails, because every
 * connection would look like a direct one.
 */
async function readConnections(api: CloudflareApi, account: Account, window: Window): Promise<Connection[]> {
  const endpoints = async (kind: string): Promise<URL[]> =>
    parse(z.array(Endpoint), await api.list(account, `/accounts/${account.id}/access/ai-controls/mcp/${kind}`));
  const [portals, servers] = await Promise.all([endpoints('portals'), endpoints('servers')]);
  const groups = await readGroups(api, account, window, [
    ...CONVENTIONS,
    ...portals.map(({ hostname }) => ({ httpHost: hostname })),
    // Match only the first path segment. It identifies the endpoint on its host, and omits any key later in the path.
    ...servers.map(({ hostname, pathname }) => ({ httpHost: hostname, url_like: `%/${pathname.split('/')[1]}%` })),
  ]);

  const total = (some: Group[]): number => sumBy(some, ({ count }) => count);
  return [...Map.groupBy(groups, ({ dimensions }) => dimensions.httpHost)].flatMap(([host, ofHost]) =>
    [...Map.groupBy(ofHost, ({ dimensions }) => dimensions.email)].map(([email, own]) => ({
      host,
      user: email || null,
      requests: total(own),
      blocked: total(own.filter(({ dimensions }) => dimensions.action === 'block')),
      portal: portals.some(({ hostname }) => hostname === host),
      registered: servers.some(({ hostname }) => hostname === host),
    })),
  );
}

export const shadowMcp = defineRecipe({
  name: 'gateway.shadow_mcp',
  topics: ['gateway'],
  summary: { en: 'Likely MCP traffic through Gateway', ko: 'Gateway를 지난 MCP 추정 트래픽' },
  example: { en: 'shadow MCP in the last 7 days', ko: '최근 7일 섀도 MCP' },
  returns: '{connections:[{account,host,user,requests,blocked,portal,registered}]}',
  params: z.strictObject(windowParams),

  async run(api: CloudflareApi, params) {
    const window = resolveWindow(params, api.run);
    const connections = await scanAccounts(api, (account) => readConnections(api, account, window));
    api.run.notice(BLIND_SPOTS);
    markUnsettled(api.run, window);
    return { connections: connections.sort((a, b) => b.requests - a.requests || a.host.localeCompare(b.host)) };
  },

  present({ connections }, { language }) {
    if (connections.length === 0) {
      const none = {
        en: 'Gateway logged no request that looks like MCP in this window. It would say the same if it proxied no traffic.',
        ko: '이 구간의 Gateway 기록에는 MCP로 보이는 요청이 없습니다. Gateway를 거치는 트래픽이 전혀 없을 때도 결과는 같습니다.',
      };
      return { headline: none[language] };
    }
    const [direct, approved] = [connections.filter((row) => !row.portal), connections.filter((row) => row.portal)];
    const requests = (rows: Connection[]): number => sumBy(rows, (row) => row.requests);
    const hosts = new Set(direct.map(({ host }) => host)).size;
    const blocked = formatCount(sumBy(direct, (row) => row.blocked));
    const columns: Columns<(typeof connections)[number]> = [
      [LABEL.host, (row) => row.host],
      [{ en: 'User', ko: '사용자' }, (row) => row.user ?? { en: 'unidentified', ko: '식별되지 않음' }[language]],
      [LABEL.requests, (row) => row.requests, 'count'],
      [{ en: 'Blocked', ko: '차단' }, (row) => row.blocked, 'count'],
      ...accountColumn(connections),
    ];
    const registered = { en: 'Registered server', ko: '등록된 서버' };
    return {
      headline: {
        en: `Likely MCP traffic: ${counted(requests(direct), 'direct request')} to ${counted(hosts, 'host')} (${blocked} blocked), and ${formatCount(requests(approved))} through approved portals.`,
        ko: `MCP로 추정되는 요청은 직접 연결 ${formatCount(requests(direct))}건(호스트 ${formatCount(hosts)}개, 차단 ${blocked}건), 승인된 포털 경유 ${formatCount(requests(approved))}건입니다.`,
      }[language],
      tables: [
        ...toTables(direct, [...columns, [registered, (row) => yesNo(row.registered, language)]], language, {
          en: 'Direct connections',
          ko: '직접 연결',
        }),
        ...toTables(approved, columns, language, { en: 'Approved portals', ko: '승인된 포털' }),
      ],
    };
  },
});
