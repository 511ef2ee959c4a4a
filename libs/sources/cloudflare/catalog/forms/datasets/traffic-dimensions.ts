// The dimensions that only HTTP traffic has.
import { storedAddresses } from './addresses.ts';
import { value, type Dimension } from './declaration.ts';
import { actions } from './security.ts';

/** The data centres that people name by code or city. Any other is matched by its code in quotation marks. */
const DATA_CENTRES = `ICN Seoul 서울, NRT Tokyo 도쿄, KIX Osaka 오사카, FUK Fukuoka 후쿠오카, HKG, TPE Taipei 타이베이, SIN,
  BOM Mumbai 뭄바이, SYD Sydney 시드니, LAX, SJC, SEA Seattle 시애틀, ORD Chicago 시카고, DFW Dallas 댈러스, IAD Ashburn 애시번,
  EWR Newark 뉴어크, ATL, MIA, YYZ, GRU, LHR London 런던, AMS Amsterdam 암스테르담, FRA Frankfurt 프랑크푸르트, CDG Paris 파리`;

export function dataCentreDimension(column: string): Dimension {
  const values = DATA_CENTRES.split(/,\s+/).map((entry) => {
    const [code = '', en, ko] = entry.split(' ');
    const words = en
      ? value(`^${code}, ${en} (colo|PoP|data center)`, `^${code}, ${ko} (콜로|데이터 센터)`)
      : value(`^${code}`, `^${code}`);
    return [code, words] as const;
  });
  return {
    column,
    en: 'data centre, data center, colo, PoP, edge location, cloudflare (colo|location|data center)',
    ko: '데이터 센터, 콜로, 엣지 (위치|로케이션), 팝',
    open: true,
    values: Object.fromEntries(values),
    spell: (code) => code.toUpperCase(),
  };
}

export const trafficDimensions = {
  cacheStatus: {
    column: 'cacheStatus',
    en: 'cache status, cf-cache-status, cache (result|state|statuses)',
    ko: '캐시 상태, 캐시 (결과|스테이터스)',
    note: {
      en: 'Cached is hit, stale or updating, and uncached is miss, expired, bypass or dynamic. The two do not add up to the total: a revalidated response is neither, and what a Worker, a block or a redirect answers has no cache status.',
      ko: '캐시됨은 hit, stale, updating이고 캐시 안 됨은 miss, expired, bypass, dynamic입니다. revalidated는 어느 쪽도 아니고 Workers, 차단, 리다이렉트 응답은 캐시 상태가 없으므로, 둘을 더해도 전체보다 적습니다.',
    },
    open: true,
    values: {
      hit: value('cache hit, ^HIT', '캐시 히트, 캐시 적중'),
      miss: value('cache miss, miss, misses, miss~ (the|) cache', '캐시 미스, 미스'),
      expired: value('cache expired, expired cache, ^EXPIRED', '캐시 만료, 캐시 expired'),
      bypass: value('cache bypass, bypass, bypassed, bypass~ (the|) cache', '캐시 바이패스, 바이패스, 캐시 우회'),
      dynamic: value('dynamic, cache dynamic', '다이내믹, (캐시|) (다이내믹|다이나믹)'),
      revalidated: value('revalidated, cache revalidated', '재검증'),
      stale: value('stale, cache stale', 'stale'),
      updating: value('cache updating, ^UPDATING', '캐시 갱신 중'),
    },
  },
  contentType: {
    column: 'edgeResponseContentTypeName',
    en: 'content type, (MIME|file|media|asset|response) type, file extension, extension',
    ko: '콘텐츠 유형, (콘텐츠|컨텐츠|파일|MIME) (타입|유형|종류|형식), 확장자',
    open: true,
    values: {
      html: value('HTML', 'HTML'),
      js: value('JavaScript, JS', '자바스크립트'),
      css: value('CSS, stylesheet', 'CSS, 스타일시트'),
      json: value('JSON', 'JSON'),
      xml: value('XML', 'XML'),
      pdf: value('PDF', 'PDF'),
      image: value(
        'image, image file, picture, photo',
        '이미지, 이미지 파일, 사진',
        'png',
        'jpeg',
        'gif',
        'webp',
        'avif',
        'svg',
        'ico',
        'bmp',
        'tiff',
      ),
      font: value('font, font file', '폰트, 글꼴, 폰트 파일', 'woff', 'woff2', 'ttf', 'otf', 'eot'),
      video: value(
        'video, video file',
        '동영상, 비디오, 영상, (동영상|영상) 파일',
        'mp4',
        'webm',
        'mpeg',
        'm3u8',
        'mp2t',
      ),
    },
  },
  device: {
    column: 'clientDeviceType',
    en: 'device, device type',
    ko: '기기, 디바이스, (기기|디바이스|단말) (유형|종류|타입), 단말, 단말기',
    open: true,
    values: {
      desktop: value('desktop, PC, computer', '데스크톱, 데스크탑, 피시, 피씨'),
      mobile: value('mobile, phone, smartphone', '모바일, 폰, 휴대폰, 스마트폰, 핸드폰'),
      tablet: value('tablet', '태블릿'),
    },
  },
  browser: {
    column: 'userAgentBrowser',
    en: 'browser, web browser, browser family',
    ko: '브라우저, 웹 브라우저',
    open: true,
    values: {
      Chrome: value('Chrome', '크롬', 'Chrome', 'ChromeMobile%'),
      Safari: value('Safari', '사파리', 'Safari', 'MobileSafari%'),
      Firefox: value('Firefox', '파이어폭스, 파폭', 'Firefox%'),
      Edge: value('Microsoft Edge, MS Edge, edge browser', '엣지 브라우저', 'Edge%'),
      Samsung: value('Samsung Internet, samsung browser', '삼성 인터넷, 삼성 브라우저', 'SamsungInternet'),
      Opera: value('Opera', '오페라', 'Opera%'),
      IE: value('Internet Explorer, ^IE, IE11', '인터넷 익스플로러, 익스플로러', 'IE'),
    },
  },
  os: {
    column: 'userAgentOS',
    en: 'operating system, OS',
    ko: '운영 체제',
    open: true,
    values: {
      Windows: value('Windows', '윈도우, 윈도우즈'),
      MacOSX: value('macOS, mac, OS X', '맥OS, 맥'),
      iOS: value('iOS, iphone', 'iOS, 아이폰'),
      Android: value('Android', '안드로이드, 안드'),
      Linux: value('Linux', '리눅스'),
    },
  },
  dataCentre: dataCentreDimension('coloCode'),
  originIp: {
    column: 'originIP',
    en: 'origin address, origin (IP|IP address), (backend|upstream) (IP|address)',
    ko: '오리진 주소, (오리진|원본) (IP|아이피|IP 주소)',
    stored: storedAddresses,
  },
  tls: {
    column: 'clientSSLProtocol',
    en: 'TLS version, TLS, SSL (version|protocol), TLS protocol',
    ko: 'TLS 버전, SSL 버전',
    type: 'number',
    among: [1, 1.1, 1.2, 1.3],
    absent: 'none',
    stored: (version) => [`TLSv${version}`],
    keyOf: (stored) => stored.replace('TLSv', ''),
    say: (version) => ({ en: `TLS ${version}`, ko: `TLS ${version}` }),
  },
  action: {
    column: 'securityAction',
    en: 'security action',
    ko: '보안 조치',
    open: true,
    absent: 'unknown',
    values: actions,
    valuesNeedName: true,
  },
} satisfies Record<string, Dimension>;
