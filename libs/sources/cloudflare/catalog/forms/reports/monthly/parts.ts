// What a monthly report is made of: for each part, the dataset and the measures that it shows.
import type { Phrase } from '#libs/base';
import type { Words } from '#libs/forms';
import { bucketOperations } from '../../datasets/bucket-operations.ts';
import { is, total, type CloudflareDataset } from '../../datasets/declaration.ts';
import { storage } from '../../datasets/storage.ts';
import { THREATS } from '../../datasets/traffic-measures.ts';
import { traffic } from '../../datasets/traffic.ts';
import { workerRequests } from '../../datasets/worker-requests.ts';

/** Firewall events are gone after a month, so threats come from the daily totals, like the rest of a zone's figures. */
export const zoneTotals: CloudflareDataset = {
  ...traffic,
  measures: { ...traffic.measures, threats: { en: 'threats', ko: '위협', ...total(THREATS, 'count') } },
};

const operationsByClass: CloudflareDataset = {
  ...bucketOperations,
  measures: {
    classA: { en: 'class A', ko: '클래스 A', ...total('sum.requests', 'count', is('priceClass', 'A')) },
    classB: { en: 'class B', ko: '클래스 B', ...total('sum.requests', 'count', is('priceClass', 'B')) },
  },
};

export interface Figure extends Phrase {
  dataset: CloudflareDataset;
  measure: string;
}

function figure(dataset: CloudflareDataset, measure: string, en: string, ko: string): Figure {
  return { dataset, measure, en, ko };
}

/**
 * Each part's figures, by their names in the report's data. A part is not called by its dataset's name, because "traffic
 * report" asks about that dataset.
 */
export const PARTS: Record<string, Words & { figures: Record<string, Figure> }> = {
  traffic: {
    en: 'traffic totals',
    ko: '트래픽 합계',
    figures: {
      requests: figure(zoneTotals, 'requests', 'Requests', '요청 수'),
      bytes: figure(zoneTotals, 'bytes', 'Data transfer', '전송량'),
    },
  },
  cache: {
    en: 'cache totals',
    ko: '캐시 합계',
    figures: {
      savedBytes: figure(zoneTotals, 'savedBytes', 'Served from cache', '캐시 전송량'),
      savings: figure(zoneTotals, 'savings', 'Cache savings', '캐시 절감률'),
    },
  },
  threats: {
    en: 'threat totals',
    ko: '위협 합계',
    figures: { threats: figure(zoneTotals, 'threats', 'Threats', '위협') },
  },
  r2: {
    en: 'R2 totals',
    ko: 'R2 합계',
    figures: {
      r2Size: figure(storage, 'size', 'R2 storage at the end', 'R2 저장 용량(마지막 날)'),
      r2ClassA: figure(operationsByClass, 'classA', 'R2 class A operations', 'R2 클래스 A 작업'),
      r2ClassB: figure(operationsByClass, 'classB', 'R2 class B operations', 'R2 클래스 B 작업'),
    },
  },
  workers: {
    en: 'Worker totals',
    ko: '워커 합계',
    figures: {
      workerRequests: figure(workerRequests, 'requests', 'Worker invocations', '워커 호출 수'),
      workerErrors: figure(workerRequests, 'errors', 'Worker errors', '워커 에러 수'),
    },
  },
};
