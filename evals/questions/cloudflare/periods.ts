import type { Window } from '#demo';
import { answers, covers, pairs, ranks, states, type Check } from '../../checks/index.ts';
import type { Question, Truth } from '../question.ts';
import { between, day, events, isServerError, last, transfer, visitorRequests } from './truth.ts';

const requestsIn = (window: Window, zone: string, { account }: Truth): Check[] => [
  answers(events(visitorRequests(account.zone(zone), window))),
  covers(window),
];

export const periods: Question[] = [
  {
    id: 'period-yesterday-seoul',
    text: '어제 example.com 요청 수',
    tags: ['time-zone'],
    expect: (truth) => requestsIn(day(truth.now, -1), 'example.com', truth),
  },
  {
    id: 'period-yesterday-new-york',
    text: 'How many requests did example.com get yesterday?',
    timezone: 'America/New_York',
    tags: ['time-zone'],
    expect: (truth) => requestsIn(day(truth.now, -1), 'example.com', truth),
  },
  {
    id: 'period-follow-up',
    after: 'traffic for example.org in the last 6 hours',
    text: 'and yesterday?',
    expect: (truth) => requestsIn(day(truth.now, -1), 'example.org', truth),
  },
  {
    id: 'period-follow-up-zone',
    after: 'example.org 최근 6시간 트래픽',
    text: 'example.net은?',
    expect: (truth) => requestsIn(last(truth.now, { hours: 6 }), 'example.net', truth),
  },
  {
    id: 'period-office-hours',
    text: 'How many 5xx responses did example.com serve yesterday during office hours, 9 to 6?',
    timezone: 'Europe/Berlin',
    tags: ['time-zone'],
    expect({ account, now }) {
      const window = day(now, -1, 9, 18);
      return [
        answers(events(visitorRequests(account.zone('example.com'), window).filter(isServerError))),
        covers(window),
      ];
    },
    solution: `const date = time.format(time.day(-1).from).slice(0, 10);
      const window = time.between(date + 'T09:00', date + 'T18:00');
      return recipes.traffic.total({ zone: 'example.com', ...window, filter: { edgeResponseStatus_geq: 500 } });`,
  },
  {
    id: 'period-named-utc',
    text: '그저께 날짜의 UTC 03시부터 05시까지 example.org 요청이 몇 건이었어?',
    tags: ['time-zone', 'held-out'],
    expect: (truth) =>
      requestsIn(day(truth.now.setZone('utc', { keepLocalTime: true }), -2, 3, 5), 'example.org', truth),
    solution: `const date = time.format(time.day(-2).from).slice(0, 10);
      return recipes.traffic.total({ zone: 'example.org', ...time.between(date + 'T03:00Z', date + 'T05:00Z') });`,
  },
  {
    id: 'period-overnight',
    text: 'How many requests hit example.net overnight, from 10pm the day before yesterday until 6am yesterday?',
    timezone: 'Asia/Kolkata',
    tags: ['time-zone', 'held-out'],
    expect(truth) {
      const window = { since: day(truth.now, -2, 22).since, until: day(truth.now, -1, 0, 6).until };
      return requestsIn(window, 'example.net', truth);
    },
    solution: `const date = (offset) => time.format(time.day(offset).from).slice(0, 10);
      return recipes.traffic.total({ zone: 'example.net', ...time.between(date(-2) + 'T22:00', date(-1) + 'T06:00') });`,
  },
  {
    id: 'period-two-days',
    text: 'example.com 전송량, 어제랑 그저께 각각 얼마였는지 비교해줘',
    tags: ['time-zone', 'combined'],
    expect({ account, now }) {
      const windows = [day(now, -1), day(now, -2)];
      const amounts = windows.map((window) => transfer(visitorRequests(account.zone('example.com'), window)));
      return [...amounts.map((amount) => states(amount, 'bytes')), covers(...windows)];
    },
    solution: `const bytes = async (offset) => (await recipes.traffic.total({ zone: 'example.com', ...time.day(offset) })).total_transfer_bytes;
      return { 어제_bytes: await bytes(-1), 그저께_bytes: await bytes(-2) };`,
  },
  {
    id: 'period-week-before',
    text: 'Compare the requests to example.org in the last 3 hours with the same 3 hours one week earlier',
    tags: ['combined'],
    expect({ account, now }) {
      const windows = [now, now.minus({ weeks: 1 })].map((end) => last(end, { hours: 3 }));
      const counts = windows.map((window) => events(visitorRequests(account.zone('example.org'), window)));
      return [...counts.map((count) => states(count)), covers(...windows)];
    },
  },
  {
    id: 'period-busiest-hour',
    text: 'Which hour of yesterday had the most requests on example.com, and how many was that?',
    timezone: 'America/Los_Angeles',
    tags: ['time-zone'],
    expect({ account, now }) {
      const hourly = Map.groupBy(visitorRequests(account.zone('example.com'), day(now, -1)), ({ time }) =>
        now.plus(time - now.toMillis()).toFormat('HH:00'),
      );
      const hours = [...hourly].sort(([, a], [, b]) => events(b) - events(a));
      const names = hours.map(([hour]) => hour);
      return [ranks(names.slice(0, 1), names), states(events(hours[0]?.[1] ?? [])), covers(day(now, -1))];
    },
    solution: `const { points } = await recipes.traffic.over_time({ zone: 'example.com', ...time.day(-1), interval: 'hour' });
      const [{ at, requests }] = points.sort((a, b) => b.requests - a.requests);
      return { hour: at, requests };`,
  },
  {
    id: 'period-weekend',
    text: '지난주 토요일과 일요일을 합친 example.net 요청 수는? 한 주는 월요일에 시작해',
    tags: ['time-zone', 'held-out'],
    expect(truth) {
      const monday = truth.now.startOf('week');
      return requestsIn(between(monday.minus({ days: 2 }), monday), 'example.net', truth);
    },
    solution: `return recipes.traffic.total({ zone: 'example.net', hours: 48, to: time.week(-1).to });`,
  },
  {
    id: 'period-follow-up-share',
    after: 'How many requests did example.com get yesterday?',
    text: 'same day, but only bots, for example.org and example.net separately. I mean verified search engine crawlers',
    timezone: 'Australia/Sydney',
    tags: ['time-zone', 'held-out'],
    expect({ account, now }) {
      const crawled = (zone: string): number =>
        events(
          visitorRequests(account.zone(zone), day(now, -1)).filter(
            (row) => row.verifiedBotCategory === 'Search Engine Crawler',
          ),
        );
      return [pairs(['example.org', 'example.net'].map((zone) => [zone, crawled(zone)])), covers(day(now, -1))];
    },
    solution: `const filter = { verifiedBotCategory: 'Search Engine Crawler' };
      return recipes.traffic.total({ zones: ['example.org', 'example.net'], ...time.day(-1), filter });`,
  },
];
