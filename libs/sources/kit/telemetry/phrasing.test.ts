import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { createMatcher } from '#libs/understanding';

const match = createMatcher(catalogs);
const id = '4bf92f3577b34da6a3ce929d0e0e4736';

test.each([
  ['stream status', 'streams.status', {}],
  ['any stuck consumers?', 'streams.status', {}],
  ['show consumer group lag', 'streams.status', {}],
  ["what's the stream lag right now?", 'streams.status', {}],
  ['how are the redis streams doing?', 'streams.status', {}],
  ['컨슈머 lag', 'streams.status', {}],
  ['스트림 현황 알려줘', 'streams.status', {}],
  ['멈춘 컨슈머 있어?', 'streams.status', {}],
  ['are any prometheus targets down?', 'metrics.targets_down', {}],
  ['how many scrape targets are down', 'metrics.targets_down', {}],
  ['죽은 타깃 있어?', 'metrics.targets_down', {}],
  [`show me trace id: ${id.toUpperCase()}`, 'traces.show', { id }],
  [`${id} 트레이스 요약해줘`, 'traces.show', { id }],
  [`trace \`${id.slice(2)}\``, 'traces.show', { id: id.slice(2) }],
])('"%s" fires %s', (text, name, params) => {
  expect(match(text).recipe).toEqual({ name, params });
});

test.each([
  'kafka consumer lag',
  'db lag',
  'payment stream status',
  'room:events stream status',
  'room-events stream lag',
  'cloudflare stream status',
  'stream lag in the last hour',
  'why is the stream lag so high',
  'dlq status',
  '어제 스트림 상태',
  'which targets were down yesterday',
  'which api targets are down',
  'targets down on example.com',
  'why are targets down',
  'trace A4BX',
  `logs for trace ${id}`,
  `trace ${id} and trace ${id.replace('4', '5')}`,
  `trace for request ${id}`,
])('"%s" fires no recipe', (text) => {
  expect(match(text).recipe).toBeUndefined();
});

test.each([
  ['p95 latency by route', ['metrics']],
  ['joinCode P3ZD 로그 보여줘', ['logs']],
  ['traces of the checkout', ['traces']],
  ['컨슈머 그룹 몇 개야', ['streams']],
  ['room A4BX is stuck', ['metrics', 'logs', 'traces', 'streams']],
])('"%s" gets its sheets', (text, topics) => {
  expect(match(text)).toMatchObject({ intent: 'read', topics: expect.arrayContaining(topics) });
});

test('deleting a stream is refused', () => {
  expect(match('delete the redis stream').intent).toBe('forbidden');
});
