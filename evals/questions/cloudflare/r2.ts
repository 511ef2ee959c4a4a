import { r2OperationRows, r2StorageRows } from '#demo';
import { answers, covers, pairs } from '../../checks/index.ts';
import type { Question, Truth } from '../question.ts';
import { day, events, last, listsWhere, sum, top, totals } from './truth.ts';

/** Returns each bucket's latest hourly size. The analytics rows prefix a bucket's name with its jurisdiction. */
export function bucketSizes({ account, now }: Truth): { name: string; bytes: number; objects: number }[] {
  return r2StorageRows(account, last(now, { hours: 1 })).map((row) => ({
    name: row.bucketName.replace(/^eu_/, ''),
    bytes: row.payloadSize + row.metadataSize,
    objects: row.objectCount,
  }));
}

export const r2: Question[] = [
  {
    id: 'r2-buckets',
    text: 'list R2 buckets',
    expect: ({ account }) => [answers(account.buckets.length), listsWhere(account.buckets, () => true)],
  },
  {
    id: 'r2-storage',
    text: 'R2 전체 저장 용량 알려줘',
    expect(truth) {
      const total = sum(bucketSizes(truth), ({ bytes }) => bytes);
      return [answers(total, 'bytes')];
    },
  },
  {
    id: 'r2-large',
    text: 'Which R2 buckets hold more than 50 GB?',
    expect: (truth) => [listsWhere(bucketSizes(truth), ({ bytes }) => bytes > 50e9)],
    solution: `const { buckets } = await recipes.r2.storage();
      return buckets.filter((b) => b.size_bytes > 50e9).map(({ name, size_bytes }) => ({ name, size_bytes }));`,
  },
  {
    id: 'r2-backups',
    text: '이름에 backups가 들어가는 R2 버킷들의 객체 수를 합치면 몇 개야?',
    tags: ['held-out'],
    expect(truth) {
      const backups = bucketSizes(truth).filter(({ name }) => name.includes('backups'));
      return [answers(sum(backups, ({ objects }) => objects))];
    },
    solution: `const { buckets } = await recipes.r2.storage();
      return { 객체: buckets.filter((b) => b.name.includes('backups')).reduce((sum, b) => sum + b.objects, 0) };`,
  },
  {
    id: 'r2-uploads',
    text: '어제 PutObject 요청이 가장 많았던 R2 버킷과 그 횟수는?',
    tags: ['held-out'],
    expect({ account, now }) {
      const puts = r2OperationRows(account, day(now, -1)).filter((row) => row.actionType === 'PutObject');
      const byBucket = totals(puts, (row) => row.bucketName.replace(/^eu_/, ''), events);
      return [...top(1, byBucket), covers(day(now, -1))];
    },
    solution: `const { operations } = await recipes.r2.operations(time.day(-1));
      return operations.filter((o) => o.action === 'PutObject').sort((a, b) => b.requests - a.requests).slice(0, 1);`,
  },
  {
    id: 'r2-storage-class',
    text: 'Which R2 buckets default to the Infrequent Access storage class?',
    tags: ['raw'],
    expect: ({ account }) => [listsWhere(account.buckets, ({ storageClass }) => storageClass === 'InfrequentAccess')],
    solution: `const { buckets } = await recipes.r2.buckets();
      const read = ({ name }) => cloudflare.request({ method: 'GET', path: '/accounts/' + accountId + '/r2/buckets/' + name });
      const details = await Promise.all(buckets.filter((b) => b.jurisdiction === 'default').map(read));
      return details.filter((d) => d.result.storage_class === 'InfrequentAccess').map((d) => d.result.name);`,
  },
  {
    id: 'r2-served-sizes',
    text: 'How big is each R2 bucket that has a custom domain attached?',
    tags: ['combined', 'held-out'],
    expect(truth) {
      const { buckets } = truth.account;
      const served = buckets.filter(({ domains }) => domains.length > 0).map(({ name }) => name);
      const rows = bucketSizes(truth).filter(({ name }) => served.includes(name));
      return [
        listsWhere(buckets, ({ name }) => served.includes(name)),
        pairs(
          rows.map(({ name, bytes }) => [name, bytes]),
          'bytes',
        ),
      ];
    },
    solution: `const [{ domains }, { buckets }] = await Promise.all([recipes.r2.domains(), recipes.r2.storage()]);
      return buckets.filter((b) => domains.some((d) => d.bucket === b.name)).map(({ name, size_bytes }) => ({ name, size_bytes }));`,
  },
];
