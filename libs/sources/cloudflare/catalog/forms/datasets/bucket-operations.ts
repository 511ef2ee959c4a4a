import { is, isNot, meaning, rate, total, value, type CloudflareDataset } from './declaration.ts';
import { storage } from './storage.ts';

/** The operations of each price class. Deletions, and aborting an upload, are free. */
const CLASS_A = `ListBuckets PutBucket ListObjects PutObject CopyObject CompleteMultipartUpload CreateMultipartUpload
  LifecycleStorageTierTransition ListMultipartUploads UploadPart UploadPartCopy ListParts PutBucketEncryption PutBucketCors
  PutBucketLifecycleConfiguration`.split(/\s+/);
const CLASS_B = `HeadBucket HeadObject GetObject UsageSummary GetBucketEncryption GetBucketLocation GetBucketCors
  GetBucketLifecycleConfiguration`.split(/\s+/);

export const bucketOperations: CloudflareDataset = {
  kind: 'dataset',
  name: 'bucketOperations',
  en: 'R2 activity, (R2|bucket) (operation|op|request|call)',
  ko: 'R2 작업 집계, (R2|버킷) (작업|오퍼레이션|요청|호출)',
  topics: ['r2'],
  table: 'r2OperationsAdaptiveGroups',
  steps: { date: 1440, datetimeHour: 60, datetimeMinute: 1 },
  key: 'bucket',
  keyNames: ['bucket'],
  measures: {
    operations: {
      en: 'operations, ops, requests, calls',
      ko: '작업 수, 작업, 오퍼레이션, 오퍼레이션 수, 요청, 요청 수, 호출',
      ...total('sum.requests', 'count'),
    },
    bytes: { en: 'bytes sent, egress, bandwidth', ko: '전송량, 대역폭', ...total('sum.responseBytes', 'bytes') },
    failureRate: {
      en: 'failure rate, error rate',
      ko: '실패율, 에러율',
      ...rate('sum.requests', isNot('outcome', 'success')),
    },
  },
  fields: {
    ...storage.fields,
    operation: {
      column: 'actionType',
      en: 'operation type, action, action type',
      ko: '작업 유형, 작업 종류, 동작',
      open: true,
      values: {
        GetObject: value('GetObject, ^GETs', 'GetObject'),
        PutObject: value('PutObject, puts', 'PutObject'),
        HeadObject: value('HeadObject', 'HeadObject'),
        ListObjects: value('ListObjects', 'ListObjects'),
        DeleteObject: value('DeleteObject', 'DeleteObject'),
      },
    },
    priceClass: {
      column: 'actionType',
      en: 'price class, (operation|billing) class',
      ko: '요금 등급, 과금 등급',
      values: {
        A: value('class A', '클래스 A, A 클래스', ...CLASS_A),
        B: value('class B', '클래스 B, B 클래스', ...CLASS_B),
      },
    },
    outcome: {
      column: 'actionStatus',
      en: 'outcome, status',
      ko: '처리 결과, 상태',
      open: true,
      values: {
        success: value('success, successful', '성공'),
        userError: value('user error', '사용자 오류'),
        internalError: value('internal error', '내부 오류'),
      },
    },
  },
  drillDowns: ['bucket', 'operation', 'priceClass', 'outcome'],
  names: [
    meaning('class A (operation|op|request)', '(class A|클래스 A) (작업|오퍼레이션|요청)', is('priceClass', 'A')),
    meaning('class B (operation|op|request)', '(class B|클래스 B) (작업|오퍼레이션|요청)', is('priceClass', 'B')),
  ],
  phrases: [
    meaning('reads', '읽기', is('operation', 'GetObject', 'HeadObject')),
    meaning('writes', '쓰기', is('operation', 'PutObject', 'CopyObject', 'UploadPart', 'CompleteMultipartUpload')),
    meaning('failed', '실패한', isNot('outcome', 'success')),
  ],
  filler: { en: 'R2, get~, got, receive~, do~, did', ko: 'R2, 들어오~, 발생, 발생하~, 나오~' },
  examples: [
    { en: 'class A operations by bucket this month', ko: '이번 달 버킷별 class A 작업' },
    { en: 'R2 operations on media-assets yesterday by operation type', ko: '어제 media-assets R2 작업 작업 유형별' },
    { en: 'R2 operations by price class last week', ko: '지난주 R2 작업 요금 등급별' },
    { en: 'failed R2 operations by bucket', ko: '실패한 R2 작업 버킷별' },
  ],
};
