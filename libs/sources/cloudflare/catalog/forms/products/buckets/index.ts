// An account's R2 buckets. Their objects are never read.
import type { Form } from '#libs/messages';
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { is, meaning } from '../../datasets/declaration.ts';
import { ACCOUNT, among, CREATED, NAME } from '../fields.ts';
import { once, readEachAccount, requiredValues, warnIfMany, type Owned } from '../reading.ts';
import { allOf, ATTACHED } from '../words.ts';
import { sayLifecycle } from './lifecycle.ts';
import * as r2 from './read.ts';
import { readSizes, unreported, type Size } from './sizes.ts';

/** Reads of up to this many buckets go ahead of scans. */
const FEW = 5;

type ListedBucket = Owned<r2.Bucket> &
  r2.BucketAddress & {
    size(): Promise<Size>;
    placement(): ReturnType<typeof r2.readPlacement>;
    managedDomain(): ReturnType<typeof r2.readManagedDomain>;
    customDomains(): ReturnType<typeof r2.readCustomDomains>;
  };

/** The host names at which anyone can reach the bucket. */
async function publicHosts(bucket: ListedBucket): Promise<string[]> {
  const [managed, custom] = await Promise.all([bucket.managedDomain(), bucket.customDomains()]);
  return [...custom, managed].filter(({ enabled }) => enabled).map(({ domain }) => domain);
}

async function fetchBuckets(api: CloudflareApi, form: Form): Promise<ListedBucket[]> {
  const names = requiredValues(form, 'name')?.map((name) => name.toLowerCase());
  const every = await readEachAccount(api, async (account) => {
    const sizes = once(() => readSizes(api, account, names?.length === 1 ? names[0] : undefined));
    return (await r2.listBuckets(api, account)).map((bucket) => ({
      ...bucket,
      size: async () => (await sizes())(bucket),
    }));
  });
  const named = r2.onlyBuckets(every, names);
  await warnIfMany(api, named);
  return named.map((own) => {
    const bucket = { ...own, bulk: named.length > FEW };
    return {
      ...bucket,
      placement: once(() => r2.readPlacement(api, bucket)),
      managedDomain: once(() => r2.readManagedDomain(api, bucket)),
      customDomains: once(() => r2.readCustomDomains(api, bucket)),
    };
  });
}

export const buckets = defineResource<CloudflareApi, ListedBucket>({
  name: 'buckets',
  en: 'R2 buckets, (R2|storage|) bucket',
  ko: 'R2 버킷, (R2|) (버킷|버켓)',
  topics: ['r2'],
  key: 'name',
  keyNames: ['bucket'],
  nameEndings: ['-bucket'],
  fields: {
    name: NAME,
    public: {
      en: `public access, public, publicly (accessible|readable|available|exposed), exposed, exposed publicly,
        (reachable|accessible) from the (public|) internet,
        (open|exposed) to the (internet|public|world), world readable, open to (anyone|everyone)`,
      ko: `공개 접근, 공개, 공개 여부, 공개된, 퍼블릭, 외부 (공개|노출), 노출된, 퍼블릭 (액세스|접근),
        (공개|노출) (돼|되어) 있~, (외부에|밖에|퍼블릭으로|공개로) (열려 있~|열린|공개된|노출된)`,
      type: 'flag',
      calls: true,
      read: async (bucket) => (await publicHosts(bucket)).length > 0,
      isException: among(true),
    },
    address: {
      en: 'public addresses, public (URL|host)',
      ko: '공개 주소, 공개 URL',
      literals: ['host'],
      calls: true,
      read: publicHosts,
    },
    domain: {
      en: 'custom domains, custom domain, domain',
      ko: '커스텀 도메인, 사용자 지정 도메인, 도메인',
      calls: true,
      read: async (bucket) => (await bucket.customDomains()).map(({ domain }) => domain),
    },
    r2Dev: {
      en: `development URL, public development URL, r2 dev (URL|subdomain|access),
        r2.dev (URL|subdomain|access|domain|)`,
      ko: '개발 URL, 공개 개발 URL, r2.dev (주소|접근|도메인), r2.dev (주소|접근|) (열려 있~|열린)',
      type: 'flag',
      calls: true,
      read: async (bucket) => (await bucket.managedDomain()).enabled,
    },
    location: {
      en: 'location, region, location hint',
      ko: '위치, 리전, 지역, 로케이션',
      verbs: { en: 'located (in|), hosted (in|)', ko: '위치한' },
      values: {
        APAC: { en: 'Asia Pacific, APAC, asia', ko: '아시아 태평양, 아시아' },
        ENAM: { en: 'Eastern North America, ENAM', ko: '북미 동부' },
        WNAM: { en: 'Western North America, WNAM', ko: '북미 서부' },
        WEUR: { en: 'Western Europe, WEUR', ko: '서유럽' },
        EEUR: { en: 'Eastern Europe, EEUR', ko: '동유럽' },
        OC: { en: 'Oceania', ko: '오세아니아' },
      },
      open: true,
      calls: true,
      read: async (bucket) => (await bucket.placement()).location?.toUpperCase() ?? null,
    },
    jurisdiction: {
      en: 'jurisdiction',
      ko: '관할권, 관할',
      values: { default: { en: 'unrestricted', ko: '제한 없음' }, eu: { en: '^EU', ko: '^EU' } },
      open: true,
      read: ({ jurisdiction }) => jurisdiction,
    },
    storageClass: {
      en: 'default storage class, storage class',
      ko: '기본 스토리지 클래스, 스토리지 클래스',
      values: {
        Standard: { en: 'Standard', ko: '표준, 스탠다드' },
        InfrequentAccess: { en: 'Infrequent Access', ko: '저빈도 액세스' },
      },
      open: true,
      calls: true,
      read: async (bucket) => (await bucket.placement()).storage_class,
    },
    size: {
      en: 'size',
      ko: '용량, 크기',
      type: 'number',
      unit: 'bytes',
      calls: true,
      read: async (bucket) => (await bucket.size()).size_bytes ?? unreported(),
    },
    objects: {
      en: 'object count, objects, files',
      ko: '객체 수, 오브젝트 수, 파일 수',
      type: 'number',
      unit: 'count',
      calls: true,
      read: async (bucket) => (await bucket.size()).objects ?? unreported(),
    },
    cors: {
      en: 'CORS rules, CORS, CORS (rule|policy|policies|setting|config|configuration), allowed origins',
      ko: 'CORS 규칙, CORS (설정|정책|룰), 코스 설정, 허용 오리진, CORS 허용 (origin|오리진|도메인)',
      match: 'contains',
      calls: true,
      read: (bucket, api) => r2.readCors(api, bucket),
    },
    lifecycle: {
      en: `lifecycle rules, lifecycle, lifecycle (rule|policy|policies|setting), (expiry|expiration) (rule|policy),
        retention (period|policy|rule|), auto (delete|deletion|expiry)`,
      ko: `수명 주기 규칙, (수명 주기|라이프 사이클) (규칙|룰|정책|설정|며칠|), 자동 삭제 (규칙|설정),
        (보관|보존) (주기|기간|정책) (며칠|), 자동 삭제, 만료 (규칙|정책),
        (며칠|얼마나) (지나면|뒤에|후에) (삭제되~|삭제되게|지워지~)`,
      match: 'contains',
      calls: true,
      read: async (bucket, api) => sayLifecycle(await r2.readLifecycle(api, bucket), api.run.language),
    },
    created: CREATED,
    account: ACCOUNT,
  },
  columns: ['name', 'public', 'address', 'created'],
  optionalColumns: ['jurisdiction', 'account'],
  drillDowns: ['public', 'location'],
  phrases: [
    meaning('private', '비공개, 프라이빗', is('public', 'off')),
    meaning('empty, with nothing in (them|it)', '빈, 비어 있~', is('objects', 0)),
  ],
  filler: allOf(ATTACHED, { en: 'R2, behind, serves, serving', ko: 'R2, 뒤에' }),
  unanswered: {
    en: `(what is|whats|what are|what do we have) (in|inside|stored in), contents,
      (list|show) (the|all|) (files|objects), (which|what) (files|objects)`,
    ko: `(파일|객체|오브젝트) (목록|리스트), (뭐|뭐가|뭐뭐) (들어 있~|들었~|들어가 있~), 버킷 (에|안에) (뭐|뭐가|뭐뭐),
      내용, 내용물`,
  },
  examples: [
    { en: 'public R2 buckets', ko: '공개된 R2 버킷' },
    { en: 'CORS rules of the bucket media-assets', ko: 'media-assets 버킷 CORS 규칙' },
    { en: 'buckets with no lifecycle rules', ko: '수명 주기 규칙 없는 버킷' },
    { en: 'buckets by location', ko: '위치별 버킷' },
  ],
  fetch: async (api, form) => ({ things: await fetchBuckets(api, form) }),
});
