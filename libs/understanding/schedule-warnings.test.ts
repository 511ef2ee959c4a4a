import { expect, test } from 'vitest';
import { scheduleNotices, timingWarnings } from './schedule-warnings.ts';

const warned = (text, titles = []) =>
  timingWarnings(
    text,
    titles.map((en) => ({ en, ko: en })),
  ).map(({ en }) => en);

test.each([
  ['block 203.0.113.45 on example.com for 1 hour', 'for 1 hour'],
  ['block 203.0.113.45 for an hour please', 'for an hour'],
  ['ban 203.0.113.45 on example.com for the next two days', 'for the next 2 days'],
  ['block 203.0.113.45 for 1.5 hours', 'for 1.5 hours'],
  ['block 203.0.113.45 on example.com 30m', '30m'],
  ['put a 24h block on 203.0.113.45', '24h'],
  ['block 203.0.113.45 (1h) on example.com', '1h'],
  ['block 203.0.113.45 during the sale', 'during the sale'],
  ['203.0.113.45 차단해줘 30분', '30분'],
  ['redirect /sale to /soon until tomorrow', 'until tomorrow'],
  ['temporarily set ssl to flexible on example.com', 'temporarily'],
  ['add a cache rule that bypasses /api for 2 hours', 'for 2 hours'],
  ['add an A record a.example.com 192.0.2.1 ttl 5m for a week', 'for a week'],
  ['block 203.0.113.45 and lift it after 10 minutes', 'lift it after 10 minutes'],
  ['203.0.113.45 1시간 동안 차단해줘', '1시간 동안'],
  ['203.0.113.45 한 시간만 막아줘', '1시간만'],
  ['example.com에서 203.0.113.45 내일까지 차단', '내일까지'],
  ['add a 30-minute block on 203.0.113.45', '30-minute'],
  ['block 203.0.113.45 for 1h30m', 'for 1h30m'],
  ['block 203.0.113.45 for a fortnight', 'for a fortnight'],
  ['block 203.0.113.45 while we investigate', 'while'],
  ['redirect /sale to /promo from Dec 1 to Dec 5', 'from Dec 1 to Dec 5'],
  ['203.0.113.45 두어 시간 막아줘', '두어 시간'],
  ['이벤트 기간 동안 리다이렉트 걸어줘', '기간 동안'],
  ['점검 중에만 리다이렉트 걸어줘', '중에만'],
  ['연말까지 리다이렉트 걸어줘', '연말까지'],
  // A piece of an address or a number would pass the tokenizer.
  ['block it until jane@corp.example confirms', 'until'],
  ['block it until 010 1234 5678 calls back', 'until'],
  ['203.0.113.45 임시로 차단해줘', '임시로'],
])('"%s" is told that the change does not end', (text, words) => {
  expect(warned(text)).toEqual([expect.stringContaining(`"${words}" is not honoured: opsgate cannot end`)]);
});

test.each([
  'purge https://example.com/a.js tomorrow',
  'switch example.com to strict at 3am',
  'purge https://example.com/a.js in 20 minutes',
  'purge https://example.com/a.js once the deploy is done',
  'purge it at 0300 UTC',
  'purge it on the 15th',
  'purge it on 1/15',
  'purge it after the deploy',
  '배포 끝나고 퍼지해줘',
  '퇴근 후에 퍼지해줘',
  '세 시에 퍼지해줘',
  '15일에 레코드 추가해줘',
  '새벽 2시에 https://example.com/a.js 퍼지해줘',
  '30분 뒤에 api.example.com 프록시 켜줘',
])('"%s" is told that the change does not wait', (text) => {
  expect(warned(text)).toEqual([expect.stringContaining('as soon as it is approved')]);
});

test.each([
  'block 203.0.113.45 on example.com',
  'add an A record a.example.com 192.0.2.1 with a ttl of 1 hour',
  'a.example.com A 레코드 192.0.2.1 TTL은 1시간으로 추가해줘',
  'add a cache rule that caches /static for 1 day',
  'bump the edge TTL in the images cache rule on example.org to 7 days',
  'make example.net cache /fonts for a year',
  '/static 하루 동안 캐시하는 룰 추가해줘',
  'block the IP with the most requests in the last 3 hours',
  '최근 1시간 동안 가장 많이 요청한 IP 차단해줘',
  'add TXT example.com "valid for 1 hour"',
  'purge https://example.com/until/tomorrow',
  'create a bucket called temporary-files',
  'create a bucket named monday',
  'add a temporary redirect (302) from /a to /b',
  'add a skip rule after the block rule',
  '203.0.113.45가 2시간째 공격 중이야 차단해줘',
  '예약 페이지 https://example.com/r 퍼지해줘',
])('"%s" asks for no time', (text) => {
  expect(warned(text)).toEqual([]);
});

test('a title that promises an end is challenged, once', () => {
  const title = 'Add the WAF rule "Block 203.0.113.45 for 1 hour" to example.com';
  expect(warned('block it', [title, title])).toEqual([expect.stringContaining('"for 1 hour" is not honoured')]);
  expect(warned('block it for 1 hour', [title])).toHaveLength(1);
});

test.each([
  '매주 월요일 9시에 만료 예정 인증서 알려줘',
  'send me example.com traffic every morning at 9',
  'top paths on example.com every 6 hours',
  'post a weekly report of WAF events',
  'alert me if 5xx on example.com goes above 1%',
  'let me know when the error rate drops',
  'keep an eye on example.com',
  'check it again in 10 minutes',
  '5xx 1% 넘으면 알려줘',
  '에러 나면 슬랙으로 알려줘',
  '매일 아침 트래픽 몇 건인지 알려줘',
  'send me traffic tomorrow at 9',
  '격주로 트래픽 보내줘',
  '아침마다 트래픽 보내줘',
  '인증서 만료 알림 설정해줘',
])('"%s" is told that nothing was scheduled', (text) => {
  expect(scheduleNotices(text)).toEqual([expect.objectContaining({ ko: expect.stringContaining('예약') })]);
});

test.each([
  'example.com traffic for 1 hour',
  'daily traffic for the past week',
  'why does checkout fail every night?',
  'tell me if any certificate expires in 30 days',
  'remind me what the ssl mode is',
  '만료되는 인증서 있으면 알려줘',
  '구매일 기준 주문 수',
])('"%s" asks for no schedule', (text) => {
  expect(scheduleNotices(text)).toEqual([]);
});
