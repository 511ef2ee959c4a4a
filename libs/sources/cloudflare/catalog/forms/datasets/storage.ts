import { JURISDICTIONS } from '../../api.ts';
import { value, type CloudflareDataset } from './declaration.ts';

const GROWTH = {
  en: 'Growth is the last measurement of the window less the first.',
  ko: '증가량은 구간의 마지막 측정값에서 첫 측정값을 뺀 값입니다.',
};

export const storage: CloudflareDataset = {
  kind: 'dataset',
  name: 'storage',
  en: `R2 storage, (R2|) (total|overall) (R2|) (usage|storage), how much data, R2, storage, (R2|storage) usage,
    R2 storage usage, object storage`,
  ko: 'R2 스토리지, R2 (전체|총) (사용량|용량), 스토리지, R2 (사용량|저장소), 스토리지 사용량',
  topics: ['r2'],
  table: 'r2StorageAdaptiveGroups',
  key: 'bucket',
  keyNames: ['bucket'],
  takesBareNames: true,
  measures: {
    size: {
      en: `size, how (big|large), stored (data|bytes), space used, disk usage, (size|) in (MB|GB|TB),
        how many (MB|GB|TB)`,
      ko: '저장 용량, 용량, 크기, 사이즈, 저장량, 몇 (MB|GB|TB|기가|테라|메가)',
      unit: 'bytes',
      adds: true,
      of: { quantity: 'last.size', kind: 'level' },
    },
    objects: {
      en: 'objects, object count, files, file count',
      ko: '객체 수, 객체, 오브젝트, 오브젝트 수, 파일, 파일 (수|개수)',
      unit: 'count',
      adds: true,
      of: { quantity: 'last.objects', kind: 'level' },
    },
    growth: {
      en: 'growth, grow~, grew, grown, size (growth|increase)',
      ko: '증가량, 용량 (증가|증가량), 늘었~, 늘고 있~, 늘어나~, 커지~',
      unit: 'bytes',
      of: { quantity: 'growth.size', kind: 'level' },
      note: GROWTH,
    },
    objectGrowth: {
      en: 'object growth, object count growth',
      ko: '객체 증가량, (객체|파일) 수 증가',
      unit: 'count',
      of: { quantity: 'growth.objects', kind: 'level' },
      note: GROWTH,
    },
  },
  usual: ['size', 'objects'],
  usualWindow: (show, isOverTime) =>
    isOverTime || show.some((name) => /growth/i.test(name)) ? 'last 30 days' : 'last 24 hours',
  fields: {
    bucket: {
      column: 'bucketName',
      en: 'bucket, R2 bucket, bucket name',
      ko: '버킷, R2 버킷, 버켓',
      literals: ['name'],
      spell: (text) => text.toLowerCase(),
      // Analytics put any jurisdiction but the default before the name. A name itself has no underscore.
      stored: (name) => JURISDICTIONS.map((place) => (place === 'default' ? name : `${place}_${name}`).toLowerCase()),
    },
    storageClass: {
      column: 'storageClass',
      en: 'storage class, storage tier',
      ko: '스토리지 클래스, 저장 등급',
      open: true,
      values: {
        Standard: value('Standard', '스탠다드, 표준'),
        InfrequentAccess: value('Infrequent Access', '저빈도 액세스'),
      },
    },
  },
  drillDowns: ['bucket', 'storageClass'],
  names: [
    {
      en: 'how many (files|objects) (are|) (stored|) in',
      ko: '(파일|객체|오브젝트) (이|가|) 몇 개 (나|) (들어 있~|들었~|쌓이~)',
      means: { show: ['objects'] },
    },
    { en: '(bucket|R2) size', ko: '(버킷|R2) (용량|크기|사이즈|저장 용량)', means: { show: ['size'] } },
    { en: '(bucket|R2|storage) growth', ko: '(버킷|R2|스토리지) 증가량', means: { show: ['growth'] } },
    {
      en: '(biggest|largest) (R2|) bucket',
      ko: '(제일|가장|) (큰|용량 큰) (R2|) 버킷',
      means: { show: ['size'], by: ['bucket'], order: { direction: 'desc' } },
    },
    {
      en: 'smallest (R2|) bucket',
      ko: '(작은|용량 작은) (R2|) 버킷',
      means: { show: ['size'], by: ['bucket'], order: { direction: 'asc' } },
    },
    {
      en: 'fastest growing (R2|) bucket',
      ko: '많이 (늘어난|는|커진) (R2|) 버킷',
      means: { show: ['growth'], by: ['bucket'], order: { direction: 'desc' } },
    },
  ],
  filler: { en: 'store~, use~, hold~, take~ up, data', ko: '저장되~, 차~, 쓰~, 차지하~, 쌓이~, 데이터' },
  // In S3's command line, the first makes or removes a bucket. Objects are counted, and never listed.
  unanswered: {
    en: 'R2 (mb|rb), list (the|all|) (files|objects), (which|what) (files|objects)',
    ko: '(파일|객체|오브젝트) (목록|리스트)',
  },
  examples: [
    { en: 'R2 storage by bucket', ko: 'R2 버킷별 용량' },
    { en: 'storage of the media-assets bucket', ko: 'media-assets 버킷 용량' },
    { en: 'R2 growth by bucket this month', ko: '이번 달 R2 버킷별 증가량' },
    { en: 'R2 storage daily, last 14 days', ko: '최근 14일 R2 스토리지 일별' },
  ],
};
