import { expect, test } from 'vitest';
import { unfoundedFigures } from './figures.ts';

const SHOWN = ['Observed: {"errors":1204,"share":41.27,"p95_ms":830}'];

test.each([
  ['There were 1,204 errors, 41.3% of all.', []],
  ['오류가 1204건, 약 41%입니다.', []],
  ['There were 1,300 errors and p95 was 830ms.', ['1,300']],
  ['오류가 977건입니다.', ['977']],
  ['1. At 14:05 on 2026-09-15 (9월 15일), 5xx rose on api-2 for [IP_3f9a1c0b77de], room A4BX, v1.2.3.', []],
])('in %j, the unfounded figures are %j', (prose, figures) => {
  expect(unfoundedFigures(prose, SHOWN)).toEqual(figures);
});
