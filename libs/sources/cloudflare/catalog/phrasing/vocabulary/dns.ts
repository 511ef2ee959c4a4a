const POINT = '(point|points|pointing|pointed|resolve|resolves|resolving|map to|maps to|mapped to|go|goes|lead|leads)';
const KOREAN_POINT = '(가리키|가리켜|가르키|바라보|바라봐|향하|향해|물려 있|연결 (돼|되어|되|된|됐))';

export const dns = {
  'dns listable': 'dns, zone file, 디엔에스, the zone file, 존 파일',
  record: 'record, rec',
  'record listable': 'records, recs, 레코드, 래코드, 레코트, 리코드, (full|) (record|dns|zone) dump, 레코드 테이블',
  'dns record listable': `dns (entry|entries|settings|setup|config|configuration), dns (설정|세팅),
    (dns|record|records) table, dns 테이블`,
  'recordType=A': 'A, type (a|A), A (type|타입)',
  'recordType=A listable': '에이 레코드, a (records|레코드)',
  ...Object.fromEntries(
    ['AAAA', 'CAA', 'CNAME', 'MX', 'NS', 'PTR', 'SRV', 'TXT'].flatMap((type) => {
      const word = type.toLowerCase();
      return [
        [`recordType=${type}`, `${word}, type ${word}, ${word} (type|타입)`],
        [`recordType=${type} listable`, `${word}s`],
      ];
    }),
  ),
  'record recordType=CNAME': '씨네임, 시네임',
  'create record': 'new (dns|) record',
  lookup: 'look up, lookup, dig, nslookup, resolve {host}, 룩업',
  content: 'value, values, content, contents, target, targets, destination, 값, 대상, 타겟, 타깃',
  address: 'ip, ips, ip (address|addresses|addr), address, addresses, 아이피, (ip|아이피) 주소, 주소',

  // Word order tells "where does www point?" from "what points at www?".
  resolves: `{host} (is|) (currently|) ${POINT},
    {host} (이|가) (가리키는|바라보는),
    (어디|어디로|어디를|어디에|뭘|뭐로|(어느|어떤|무슨) (ip|아이피|서버) (로|를|에|)) ${KOREAN_POINT},
    어디로 (가|가나|가는지|잡혀|걸려|붙어|돼|되어), 어디 (를|) 보고, (어느|어떤) (서버|곳) 로 연결되도록,
    (어디|어디에|어디로) 물려, {host} → ?,
    어디로 (잡혀|걸려|붙어|돼|되어|설정돼|등록돼) 있 (어|어요|나|나요|니|지|죠|는지|습니까|음)`,
  points: `point, points, pointing, pointed, resolve, resolves, resolving, ${KOREAN_POINT}, 찍고 있, 보고 있`,
  'points to': `(point|points|pointing|pointed|resolve|resolves|resolving) (at|to) {host},
    (with|using|use|uses|value|content|target|targeting) {host},
    {host} (을|를|) (가리키는|바라보는|향하는), {host} (을|를) ${KOREAN_POINT}, (값|대상|타겟) 이 {host},
    {host} (인 레코드|쓰는|사용하는)`,

  proxy: 'proxy, 프록시',
  'proxy=on':
    'proxied, orange (cloud|clouded), (with|behind) (the|) proxy, 주황 구름, 프록시 (켜고|켜서|켠 채로|켠 상태로)',
  'proxy=off': `unproxied, (grey|gray) (cloud|clouded), dns only, not proxied, (no|without) proxy,
    회색 구름, 프록시 (는|) (없이|끄고|꺼서|끈 채로|끈 상태로)`,
  'ttl*1': 'ttl (of|은|는|:|) {number} (s|sec|seconds|초|)',
  'ttl*60': 'ttl (of|은|는|:|) {number} (m|min|minutes|분)',
  'ttl*3600': 'ttl (of|은|는|:|) {number} (h|hour|hours|시간)',
  'priority*1': '(priority|prio|preference|우선 순위) (of|은|는|:|) {number}',
  apex: 'apex, root, 루트',
  dnsDetail: `ttl, spf, dkim, dmarc, wildcard, nxdomain, propagation, priority, duplicate,
    dangling,
    와일드카드, 전파, 중복,
    (subdomain|) takeover, (someone|anyone|) (could|can) take over, mail (server|servers), 메일 서버`,
  'dns queries measure':
    'dns (query|queries|analytics|traffic|stats|statistics|lookups), dns (쿼리|질의|통계|애널리틱스|트래픽)',
  'recordType=MX record': 'mail (exchanger|exchangers), 엠엑스',
  'which recordType=MX record': '(what|which) mail servers',
};
