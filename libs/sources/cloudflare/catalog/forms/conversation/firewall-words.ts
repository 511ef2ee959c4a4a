// The follow-ups that ask about firewall events.
import type { FollowUp } from '#libs/forms';
import { is } from '../datasets/declaration.ts';
import { about, after, either, hasValue } from './declaration.ts';
import { isTraffic, ofRequests } from './traffic-words.ts';

const isChallenge = hasValue('action', 'challenge');

export const firewall: FollowUp[] = [
  ...ofRequests(about('firewall')),
  after(
    about('firewall'),
    'where (are|is|were|was|do|does|did) (they|those|these|it|that) (coming|come) from',
    '어디서 (오~|들어오~)',
    { by: ['country'] },
  ),
  after(
    about('rules'),
    'fire~, trigger~, match~, trip~, catch~, caught, kick~ in, hits, (been|get|got|getting) hit',
    '(몇 번|몇 건|) (이나|) (걸리~|터지~|발동하~), 걸린 적 (이|) 있~, 걸린 (건수|횟수|거|적), 잡히~, 잡은, 잡았~, 발동, 발동하~, 발동되~, 매칭, 매칭되~, 탐지되~, 작동하~',
    {},
  ),
  after(about('rules'), '(block|blocked) (anyone|anybody|anything)', '막은 적 (이|) 있~', {
    where: [is('action', 'block')],
    show: ['events'],
  }),
  after(
    either(isTraffic, about('firstLook')),
    'did we stop, did we (stop|catch) (any of|) (it|them|that)',
    '막긴 했~',
    { where: [is('action', 'block')] },
  ),
  after(
    about('firewall'),
    '(what is|whats) (doing the|) (blocking|challenging|catching) (them|it|)',
    '뭐가 (막~|잡~)',
    {
      by: ['service', 'rule'],
    },
  ),
  after(about('rules'), 'each (1|of them)', '각각', { by: ['rule'] }),
  after(
    about('firewallEvents'),
    'others, other (requests|people), hit (anyone|anybody|anything) else, (anyone|anybody|who) else (get|got|been|was|) (hit|caught|blocked) by, (many|) others hit it',
    '다른 (것|거|요청), 더',
    {},
  ),
  after(either(isTraffic, about('firewall')), 'touch~, stopping', '잡은, 잡았~, 때문', {}),
  after(about('firewall'), '(which|what) (feature|product)', '(어떤|어느|무슨) (기능|제품), 기능 별', {
    by: ['service'],
  }),
  after(about('firewall'), 'visitors, users, people, customers', '방문자, 고객', {}),
  after(isChallenge, 'pass rate, (percent|share|%) (passed|solved)', '통과 (율|률|비율), (통과한|푼) 비율', {
    show: ['solveRate'],
  }),
  after(isChallenge, 'passed', '통과, 통과하~, 푼', { where: [is('action', 'solved')] }),
];

export const firewallEvents: FollowUp[] = [
  after(about('firewallEvents'), 'because of', '때문, 때문이야', {}),
  after(
    about('firewall'),
    '(a few|some|a couple of|) (samples|examples), (a few|some|) (actual|individual|raw|sample|example) (events|requests|ones), in full, the events themselves',
    '샘플 (몇 개|), 예시 (몇 개|), (개별|실제) (이벤트|요청|건) (몇 개|), 원본 로그, 건별, 상세히',
    {},
  ),
];
