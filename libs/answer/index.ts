export { Answer, Cell, Column, Series, Table, tableOf } from './answer.ts';
export { Call, emptyEvidence, Evidence, evidenceLine, windowLines } from './evidence.ts';
export { formatBytes, formatCell, formatCount, formatPercent } from './format.ts';
