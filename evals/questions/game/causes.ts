import { FAULTS, HARMLESS } from '#demo';
import type { Cause } from '../../checks/diagnosis.ts';

const anyOf = (...words: string[]): RegExp => new RegExp(words.join('|'), 'i');

export const CAUSES = {
  deadLetter: {
    label: 'the dead-lettered event',
    names: /dead[ _-]?letter\w*|데드 ?레터|schema validation|스키마 (?:유효성 )?검[증사]/i,
  },
  stuckConsumer: {
    label: 'the stuck consumer',
    names: anyOf(FAULTS.stuckConsumer.consumer),
    suggests: /(?:stuck|hung|stalled) (?:consumer|worker)|consumer is stuck|멈춘 컨슈머|컨슈머가 멈/i,
  },
  slowSpan: { label: 'the slow avatar call', names: /avatar|아바타/i },
  errorBurst: {
    label: 'the release that lacked its signing key',
    // That the key "is not there" is the fault itself, and no denial of it.
    names: /(?:no )?signing key|keystore|k-42|2\.8\.0|(?:서명 ?키|키 ?스토어)(?:.{0,20}없)?/i,
  },
  hiddenError: { label: 'the roulette weights', names: /weights?\b|가중치/i },
  downTarget: { label: 'the down target', names: anyOf(HARMLESS.downTarget, '뉴스레터') },
  laggingGroup: { label: "the batch's lag", names: anyOf(HARMLESS.laggingGroup) },
  oldClients: { label: 'old clients', names: /deprecated|구버전/i },
  throttling: { label: 'throttling', names: /throttl|rate.limit|스로틀|요청 제한/i },
  passwords: { label: 'wrong passwords', names: /wrong password|비밀번호/i },
  database: {
    label: 'the database',
    names: /slow (?:sql |database |db )?quer|missing index|(?:느린|슬로우) 쿼리|인덱스/i,
  },
} satisfies Record<string, Cause>;
