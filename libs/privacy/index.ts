// Keeps personal data and secrets from a model, the audit log and shared channels, by putting tokens such as
// [EMAIL_3fa2…] in their place.
//
// tokenizer/ finds values by their pattern: emails, IP addresses, phone numbers, credentials.
// concealer/ hides values that can be recognized only by their column or key, such as names and street addresses.
// field-rules/ applies the `deny` and `pii` lists of the policy to the data that a source returns.
export { openConcealer, type Concealer } from './concealer/concealer.ts';
export { createPeople, type People } from './concealer/people.ts';
export type { PersonKind } from './concealer/person-keys.ts';
export {
  ruleLists,
  parseFieldRules,
  rulesOfItems,
  rulesUnder,
  strictestAccess,
  type FieldRule,
  type RuleLists,
} from './field-rules/rules.ts';
export { parseExactJson, applyFieldRules } from './field-rules/screen.ts';
export { rewriteLiterals } from './tokenizer/program-literals.ts';
export { anonymized, createTokenizer, withoutSecrets, type Tokenizer } from './tokenizer/tokenizer.ts';
export { CONCEALED, PERSON_TOKEN, REMOVED } from './tokens.ts';
