// The ways to ask for a review, or for some of its checks.
import type { Shorthand, Words } from '#libs/forms';
import type { CheckName } from '../../../review.ts';

export const MAIL_CHECKS: CheckName[] = ['mx', 'spf', 'dkim', 'dmarc'];

const KIND = '(security|config|configuration|posture|hygiene)';
const REVIEW = '(review|audit|check|checkup)';
const MAIL = '(mail|email)';
const MAIL_PARTS = `(${MAIL} (DNS|auth|authentication|security|) (setup|config|configuration|records|settings)|
  ${MAIL} (DNS|auth|authentication|security)|SPF (and|) DKIM (and|) DMARC)`;
const RIGHT = '((set up|configured) (correctly|properly|right)|ok|okay|correct|fine|healthy)';
const ORIGIN = 'origin (server|) (IP|address|IP address|)';
const KO_REVIEW = '(점검|진단|리뷰|검사|검토)';
const KO_MAIL = '((메일|이메일) (인증|보안|DNS|) (설정|레코드|)|SPF DKIM DMARC (설정|))';
const KO_RIGHT = '((제대로|잘|올바르게) (설정|) (돼 있~|되어 있~|됐~|되었~)|괜찮~|정상|(문제|이상) (없~|있~))';

export const WORDS: Words = {
  en: `review, ${KIND} ${REVIEW}, (zone|domain|site) (review|checkup), security posture, misconfiguration, (set up|configured) (insecurely|badly|wrongly),
    (new|changed) since the (last|previous) review, (anything|what is|what's) misconfigured, misconfigured (zone|domain|site)`,
  ko: `설정 점검, 점검, 점검 (하~|해 (줘|줘요|주세요|봐|줄래)|좀), (보안|설정|구성|보안 설정|정기) ${KO_REVIEW}, 건강 검진, (존|도메인) (점검|리뷰), 잘못된 설정,
    (지난|저번) 점검 이후 (새로 생긴|달라진|바뀐),    (설정|세팅) (이|) 잘못된 (존|도메인|거|것), (보안|설정) 취약점`,
};

const showing = (show: CheckName[], en: string, ko: string): Shorthand => ({ en, ko, means: { show } });

export const NAMES: Shorthand[] = [
  {
    en: `fleet review, (fleet|fleet wide|account wide) (${KIND}|) ${REVIEW}, (review|audit) (the|our|) (whole|entire|) fleet,
      audit (all|every) (our|the|of our|) (zone|domain|site)`,
    ko: `전체 존 점검, (전체|모든) (존|도메인|사이트) (보안|설정|) ${KO_REVIEW}, (전체|전수|플릿) (점검|리뷰)`,
    means: { scope: 'all' },
  },
  showing(
    MAIL_CHECKS,
    `mail check, ${MAIL} (health|) ${REVIEW}, ${MAIL_PARTS} ${REVIEW}, (review|audit|validate) (the|our|) ${MAIL_PARTS},
      ${MAIL_PARTS} ${RIGHT}, ${MAIL} (set up|configured) (correctly|properly|right), check (the|our|) ${MAIL} (setup|config|DNS)`,
    `메일 점검, ${KO_MAIL} ${KO_REVIEW}, (메일|이메일) (설정|) 체크,
      ((메일|이메일) (인증|설정|인증 설정|레코드)|SPF DKIM DMARC (설정|)) (이|가|은|는|) ${KO_RIGHT}`,
  ),
  showing(
    ['danglingCnames'],
    `dangling CNAMEs, (dangling|broken|dead|orphan|orphaned) CNAME (record|), dangling (DNS|DNS record|record),
      (CNAME|CNAMEs|CNAME records) (that|which|) (point|points|pointing|lead|leading) (to|at|) (nothing|nowhere), (CNAME|CNAMEs|CNAME records) (that|which|) (is|are|) dangling,
      (CNAME|CNAMEs|CNAME records) (that|which|) (point|points|pointing) (to|at) (a|) (missing|nonexistent|deleted) (name|record|host|target)`,
    `끊어진 CNAME, (댕글링|dangling|끊긴|깨진|죽은|고아) (CNAME|DNS) (레코드|),
      (대상|타깃|타겟) (이|) 없는 CNAME (레코드|), (없는|존재하지 않는) (이름|호스트|레코드|곳) (을|를|) 가리키는 CNAME (레코드|)`,
  ),
  showing(
    ['exposedOrigins'],
    `exposed origins, (exposed|leaked|leaking|unprotected) ${ORIGIN}, ${ORIGIN} (leak|exposure),
      ${ORIGIN} (is|are|) (being|) (exposed|leaking|leaked|visible), (expose~|leak~|reveal~) (our|the|an|its|their|) ${ORIGIN},
      (DNS|) records (that|which|) (expose|exposing|leak|leaking) (our|the|an|) ${ORIGIN}`,
    `오리진 노출, (오리진|원본|origin) (서버|) (IP|아이피|주소|) (가|이|) (노출|유출|노출되~|유출되~|노출돼 있~|드러나~|새고 있~|새는),
      (노출된|유출된) (오리진|원본) (서버|) (IP|아이피|주소|)`,
  ),
];

export const FILLER: Words = {
  en: `run, do, sweep, scan, go over, worst first, (in|via|through|from) (our|the|public|) DNS (records|), findings, results, full, Cloudflare`,
  ko: '돌려 (줘|주세요|봐|), 훑어 (줘|주세요|봐), 심각한 순으로, 돌리~, 실행, 실행하~, 결과, DNS (에|에서|로|상), 한번, 한 번',
};

/** 점검 also means a site's maintenance. */
export const UNANSWERED: Words = {
  en: '(in|under) review, code review',
  ko: '점검 (중|중이야|중인|중이~|있~|시간|일정|공지|모드|페이지|예정|끝났~|언제)',
};
