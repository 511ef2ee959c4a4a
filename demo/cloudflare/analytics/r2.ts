import type { Account } from '../account/account.ts';
import type { Bucket } from '../account/buckets.ts';
import { between, pick, weighted } from '../../synthetic/random.ts';
import { DAY } from '../../synthetic/time.ts';
import { hourStarts, timeline, within, type Sample, type Window } from './timeline.ts';

export interface R2StorageRow {
  time: number;
  bucketName: string;
  storageClass: string;
  payloadSize: number;
  metadataSize: number;
  objectCount: number;
  uploadCount: number;
}

/** A sample of R2 operations. GraphQL reports its `count` as `sum.requests`. */
export interface R2OperationRow extends Sample {
  bucketName: string;
  storageClass: string;
  actionType: string;
  actionStatus: string;
  responseStatusCode: number;
  responseBytes: number;
  responseObjectSize: number;
}

const ACTIONS = weighted(
  [12, 'GetObject'],
  [3, 'HeadObject'],
  [3, 'PutObject'],
  [1, 'ListObjects'],
  [1, 'DeleteObject'],
);

function analyticsName({ name, jurisdiction }: Bucket): string {
  return jurisdiction === 'default' ? name : `${jurisdiction}_${name}`;
}

/**
 * Returns the factor that scales a bucket's size at a given time. The factor grows over the months but also falls for
 * part of each day, so the largest size in a window need not be the latest.
 */
function fullness(time: number): number {
  return 0.5 + time / DAY / 40_000 + 0.05 * Math.sin(time / DAY / 60) + 0.01 * Math.sin((2 * Math.PI * time) / DAY);
}

/** Returns one storage measurement an hour for each bucket that is not empty. */
export function r2StorageRows({ buckets }: Account, window: Window): R2StorageRow[] {
  const used = buckets.filter(({ bytes }) => bytes > 0);
  const rows = hourStarts(window).flatMap((time) =>
    used.map((bucket) => {
      const payloadSize = Math.round(bucket.bytes * fullness(time));
      const objectCount = Math.ceil(payloadSize / 750_000);
      return {
        time,
        bucketName: analyticsName(bucket),
        storageClass: bucket.storageClass,
        payloadSize,
        metadataSize: objectCount * 120,
        objectCount,
        uploadCount: 0,
      };
    }),
  );
  return rows.filter(within(window));
}

const readOperations = timeline('r2', ({ time, count }, random, { name: bucketName }) => {
  const actionType = pick(random, ACTIONS);
  const missing = random() < 0.04;
  const bytes = actionType === 'GetObject' && !missing ? count * between(random, 20_000, 900_000) : 0;
  return {
    time,
    count,
    bucketName,
    actionType,
    actionStatus: missing ? 'userError' : 'success',
    responseStatusCode: missing ? 404 : 200,
    responseBytes: bytes,
    responseObjectSize: bytes,
  };
});

export function r2OperationRows({ buckets }: Account, window: Window): R2OperationRow[] {
  return buckets.flatMap((bucket) => {
    const { id, bytes, storageClass } = bucket;
    const stream = { id, name: analyticsName(bucket), eventsPerHour: Math.sqrt(bytes) / 200, samplesPerHour: 4 };
    return readOperations(stream, window).map((row) => ({ ...row, storageClass }));
  });
}
