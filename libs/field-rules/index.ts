export { parseExactJson } from './exact-json.ts';
export { ruleLists, rulesOf, rulesOfItems, rulesUnder, strictest } from './rules.ts';
export type { FieldRule, RuleLists } from './rules.ts';
export { screen } from './screen.ts';
