export { Answer, barsOf, Cell, Column, Series, Table, tableOf } from './answer.ts';
export { Call, combineEvidence, emptyEvidence, Evidence, evidenceLine, Link, windowLines } from './evidence.ts';
export { Triage } from './triage.ts';
export { formatBytes, formatCell, formatCount, formatPercent, isNumeric } from './format.ts';
