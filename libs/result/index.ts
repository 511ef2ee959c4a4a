export { plainText, textTable } from './plain-text.ts';
export { resultOf } from './result.ts';
export type { Result } from './result.ts';
export { csvOf } from './csv.ts';
