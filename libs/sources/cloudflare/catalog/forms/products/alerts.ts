// The notifications that Cloudflare has sent. A watch on this list hears of them without a public address.
import { z } from 'zod';
import type { Window } from '#libs/base';
import { defineResource, type Fetched } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { Text } from '../../kit/parse.ts';
import { ACCOUNT, TIME } from './fields.ts';
import { listOf, newestFirst, readEachAccount, requireWindow, type Owned } from './reading.ts';

const MAX_SENT = 1_000;

const Sent = z.object({
  name: Text,
  alert_body: Text,
  alert_type: Text,
  mechanism_type: Text,
  policy_id: Text,
  sent: z.string(),
});
type Alert = Owned<z.infer<typeof Sent>> & { sentBy: string[] };

async function fetchAlerts(api: CloudflareApi, { from, to }: Window): Promise<Fetched<Alert>> {
  const options = { query: { since: from, before: to }, limit: MAX_SENT };
  const sent = await readEachAccount(api, (account) => listOf(api, account, 'alerting/v3/history', Sent, options));
  const hasMore = sent.length >= MAX_SENT;
  if (hasMore) {
    api.run.incomplete({
      en: `Only ${MAX_SENT} notifications of an account were read. Ask for a shorter period.`,
      ko: `계정마다 알림 ${MAX_SENT}건만 조회했습니다. 기간을 줄여 주세요.`,
    });
  }
  // The history has an entry for each recipient, and those of one minute are one alert.
  const alike = Map.groupBy(newestFirst(sent, (each) => each.sent).toReversed(), (each) =>
    JSON.stringify([each.owner.id, each.policy_id, each.alert_body, each.sent.slice(0, 'yyyy-mm-ddThh:mm'.length)]),
  );
  const things = [...alike.values()].flatMap((copies) => {
    const sentBy = [...new Set(copies.flatMap(({ mechanism_type }) => mechanism_type ?? []))];
    return copies.slice(0, 1).map((first) => ({ ...first, sentBy }));
  });
  return { things: things.toReversed(), hasMore };
}

export const alerts = defineResource<CloudflareApi, Alert>({
  name: 'alerts',
  en: `Cloudflare alerts, (Cloudflare|CF) (alert|notification), (Cloudflare|CF|) notification (history|log),
    (Cloudflare|CF) alert (history|log), (alert|notification) from (Cloudflare|CF)`,
  ko: 'Cloudflare 알림, (Cloudflare|클라우드플레어|클플|CF) (알림|알람|경보) (이력|내역|기록|)',
  noun: { one: 'Cloudflare alert', many: 'Cloudflare alerts' },
  topics: ['zone'],
  key: 'policy',
  tellsApart: ['time', 'message'],
  time: 'time',
  fields: {
    time: { ...TIME, read: ({ sent }) => sent },
    policy: { en: 'notification policy, policy', ko: '알림 정책, 정책', read: ({ name }) => name },
    type: { en: 'alert type, type', ko: '알림 유형, 유형, 종류', read: ({ alert_type }) => alert_type },
    message: {
      en: 'message, text',
      ko: '내용, 메시지',
      match: 'contains',
      literals: ['host'],
      read: ({ alert_body }) => alert_body,
    },
    sentBy: {
      en: 'delivery method, sent by',
      ko: '전송 방식',
      values: {
        email: { en: 'email', ko: '이메일' },
        webhook: { en: 'webhook', ko: '웹훅' },
        pagerduty: { en: 'PagerDuty', ko: 'PagerDuty' },
      },
      open: true,
      read: ({ sentBy }) => sentBy,
    },
    account: ACCOUNT,
  },
  columns: ['time', 'policy', 'type', 'message'],
  optionalColumns: ['account'],
  drillDowns: ['type'],
  filler: { en: 'fired, sent, came, received, recent, new', ko: '최근, 새, 새로운, 울린, 받은, 발생한' },
  examples: [
    { en: 'Cloudflare alerts', ko: '클라우드플레어 알림' },
    { en: 'Cloudflare alerts in the last 7 days by type', ko: '최근 7일 유형별 클라우드플레어 알림' },
  ],
  usualWindow: () => 'last 24 hours',
  fetch: (api, _, window) => fetchAlerts(api, requireWindow(window)),
});
