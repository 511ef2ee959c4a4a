// Keeps personal data and secrets from a model, the audit log and shared channels. The tokenizer finds values by their
// pattern. The concealer handles those that only their column or key gives away. Field rules say which those are.
export { CONCEALED, openConcealer, PERSON_TOKEN, type Concealer } from './concealer/concealer.ts';
export { createPeople, type People } from './concealer/people.ts';
export type { PersonKind } from './concealer/person-keys.ts';
export { parseExactJson } from './field-rules/exact-json.ts';
export {
  ruleLists,
  rulesOf,
  rulesOfItems,
  rulesUnder,
  strictest,
  type FieldRule,
  type RuleLists,
} from './field-rules/rules.ts';
export { screen } from './field-rules/screen.ts';
export { anonymized } from './tokenizer/anonymized.ts';
export { rewriteLiterals } from './tokenizer/program.ts';
export { withoutSecrets } from './tokenizer/secrets.ts';
export { REMOVED } from './tokenizer/token.ts';
export { createTokenizer, type Tokenizer } from './tokenizer/tokenizer.ts';
