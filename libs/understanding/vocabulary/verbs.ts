const KOREAN_CHANGES =
  '(생성|추가|변경|수정|삭제|제거|교체|업데이트|해제|재발급|배포|전환|초기화|편집|비활성화|업로드)';
/**
 * The endings and words that follow a Korean noun such as 삭제 (deletion) when it reports a change and gives no order.
 */
const TOLD =
  '(된|됐|되었|돼|한|했|함|됨|중|완료|하면|해도|되면|하기 전|하지 말고|시|끝|이후|여부|시간|시각|일|날짜|건수|만|은|는|이|가|건|들|에|의|대기|언제)';
const KOREAN_PURGES = '(퍼지|무효화)';
const HISTORY = '(이력|내역|기록|사항)';

/** Verbs of change, as orders and as things that happened. */
export const verbs = {
  create: `create, add, make, spin up, provision, register, onboard, insert, issue (a|an|me), generate, invite, grant,
    set up,
    생성, 추가, 등록, 발급, 재발급, 초대, 부여, 만들어, 만들, 넣어, 올리자, 온보딩`,
  'create request': '(파|따) (줘|주세요|줄래)',
  change: `change, update, edit, modify, switch, swap, replace, rename, repoint, move, bump, raise, lower, increase,
    decrease, extend, reduce, enable, disable, turn (on|off|), toggle, flip, pause, unpause, resume, rotate, roll,
    reset, revert, upgrade, downgrade, renew, unproxy,
    변경, 수정, 교체, 전환, 업데이트, 편집, 해제, (활성화|비활성화) (해|시켜|좀), 비활성화, 업그레이드, 바꿔, 바꾸,
    내리, 올리, 늘리, 줄이, 옮기, 고쳐, 늘려, 줄여, 낮춰, 높여, 옮겨, 꺼, 켜, 끄 (자|고), 켜 (자|고)`,
  set: 'set, put, apply, configure, force, (설정|세팅|셋팅|적용|지정) (좀|) (해|하자), 걸어, 올려, 내려, 돌려',
  delete: `delete, remove, drop, destroy, erase, truncate, kill, nuke, wipe, revoke, get rid of, tear down, take down,
    decommission, rm,
    삭제, 제거, 폐기, 지워, 지우, 없애, 날려, 날리`,
  purge: 'purge, flush, clear, invalidate, evict, bust, 퍼지, 퍼징, 무효화, 초기화, 플러시, 클리어, 비워, 비우',
  'block blocked=block': 'block, 차단',
  block: 'ban, unblock, allow, deny, whitelist, allowlist, blacklist, throttle, 막아, 막자, 막죠, 허용, 풀어, 밴',
  attach:
    'attach, connect, hook, hook up, bind, link, map, wire, 연결 (좀|) (해|시켜|부탁), 붙여, 물려 (줘|주세요|줄래), 매핑, 바인딩',

  changed: `created, added, changed, updated, edited, modified, deleted, removed,
    trimmed, dropped, switched, renamed, rotated, deployed, turned (on|off), uploaded, issued, touched,
    (do not|dont|without) (change|delete|touch|changing|deleting) anything,
    ${KOREAN_CHANGES} ${TOLD}, (생성|추가|삭제|제거|교체|업데이트|해제|재발급|배포|전환|초기화|편집|비활성화|업로드) ${HISTORY},
    바뀐, 바뀌, 바꾼, 바꿨, 바꾸면, 바꿔도, 지운, 지웠, 지워 (진|졌|도), 지우면, 만든, 만들었, 만들어 (진|졌|져), 끄면,
    켜면, 껐, 켰, 날리면, 막으면, 건드, 생긴, 없어진, 사라진, 사라졌,
    (재시작|재시도|롤백|복구|재처리) (횟수|건수|수|이력|기록|완료|후|이후|{number} 회|한|된|했|됐),
    (restart|retry) (count|counts|rate), restarts, retries, gc pause, change (freeze|window), wiped, nuked, killed,
    banned, restarted, reverted, moved, (재시작|롤백) (됐|되었), 풀린, 풀렸, (change|touch|alter|modify) nothing,
    (do not|dont) (alter|modify) anything,
    (get|gets|got) (created|added|changed|updated|deleted|removed|modified),
    (logged|signed) (in|into|in to), (새로|신규로) (생긴|만든|만들어진|추가된|생성된|등록된|발급된), (발급|초대) (한|했), 건드린 (거|것|사람),
    ${KOREAN_CHANGES} (되거나|됐거나|되었거나)`,
  /** Korean phrases such as "after purging". They may be a report, or the first half of an order. */
  'changed afterwards': `(${KOREAN_CHANGES}|${KOREAN_PURGES}) (후|한 (후|뒤|다음)|하고 나서), (옮기|바꾸|올리|내리|켜|끄) 고 나서`,
  'changed measure': '(purge|update|deletion) history, last (change|changes)',
  'changed purged': `purged, flushed, cleared, ${KOREAN_PURGES} (${TOLD}|${HISTORY})`,
  'changed edits measure': `changes, edits, modifications, (config|configuration) changes, (change|edit) history,
    changelog, (변경|수정) ${HISTORY},
    (설정|세팅) (변경|수정) ${HISTORY}`,
  'which changed edits': `what (has|was|got|) changed, (뭐|뭐가) (바뀌었|바꼈|변경됐|변경되었),
    (what has|whats) been changed,
    who (changed|did) what, 누가 (뭐|뭘) (바꿨|변경했|건드렸)`,
  'ask changed': `${KOREAN_CHANGES} (된|한) 적 (이|) (있|없), (바뀐|바꾼|지운|만든) 적 (이|) (있|없)`,
  'which who changed': '(새로|) (발급|생성|추가|등록|삭제|변경|수정|초대) 한 사람, (바꾼|지운|만든) 사람',
  'is past system changed': 'did (the|our|) (app|server|service|pod|pods|backend) (restart|start|stop|scale)',
  'changed pause': '((바꾸|지우|만들|건드리) 려는|(변경|수정|삭제) 하려는) (건|게|거|것은) (아니고|아니라)',
  /** Words that hint at a change without using a verb of change. */
  wish: `should, must, shall, can, could, needs, (need|needs|want|wants|like|have|has|time|possible|able|try|ought) to,
    from now on, no more, no longer, any more, anymore, how (do|can) (i|we), how to, why not,
    why (do not|dont) (we|you), how about we, mind, into, onto, let, stop, start, restart, keep it, fix,
    handle (it|this|that), deal with, do (it|something), take care, sort (it|that|this) out, clean, cleanup,
    over to you, go ahead, ensure, make sure, retry, replay, requeue, scale, rollback, roll back, kick, off with,
    be nice, be great, to be, any chance, (not|dont) (want|need), no need,
    (empty|expire|cache|bypass|redirect) (the|all|every|everything), dump (the|) cache (.|!|on|for|of), bypass (the|) cache, expire {host},
    (any|there a) way, see to it, 재 (전송|발송|시도|실행|발행), 바이패스, (cache|bypass|redirect) ({path}|{url}|{wildcard}),
    (redirect|proxy) {host}, zero (the|out|it), out of there, give, ought, transfer {host}, {host} (to|over to|off),
    dump (them|it|those|these), going forward, would it (be|hurt), (objection|objections) to, (ok|okay|fine) (to|if),
    supposed to be, meant to be, instead of {host}, (on|off) (please|pls), better (off|be), had better,
    필요, 이제, 그만, 좋겠, 싶, 해야, 돼야, 되어야, 어야, 아야, 가자, 갑시다, 정리, 처리 (해|좀|부탁), 조치, 해결,
    재시작, 재처리, 롤백, 복구, 원복, 방법, 빼, -(도록|게 해|게 좀|게끔|시다), 못 하게, -을래, -(으니|니까|시죠),
    -(는|은) 게 (어때|어떨까|낫|좋|맞), 하는 게, -(도|면) (안|) (돼|될까|되나|되죠|되지), 해도 (돼|될까), 할까, 해 (놔|둬|버려), 되게,
    -(었으면|았으면|였으면), (했|됐|되었|줬) 으면, 바라, you know what, what to do, you got this, 알아서,
    {number} (requests|req|reqs) (per|/) (second|sec|minute|min), (초당|분당) {number}, see to (that|this|them),
    (캡차|캡챠|챌린지|captcha) (를|만|) (좀|) 띄워, (show|display) a (captcha|challenge) (to|for),
    not (needed|wanted|required), 폐쇄, 더 이상, make it (so|happen)`,
  'wish stop': '-(자|게|게요|버려|어라|아라) (.|!), (멈춰|끊어) (.|!), (이|가) (맞아|맞아요|맞습니다|맞음|맞다) (.|!)',
  value: `off, enabled, disabled, true, false, 오프, 온,
    (public|private|anonymous|open) access, (공개|퍼블릭|외부) (접근|액세스)`,
  'filter changed': '(켜|꺼) (져|진), (켜|꺼) 져 있는, 비활성 된',
};
