export { instancesOf, variableOf, variablesOf } from './instances.ts';
export { Policy } from './policy.ts';
export { editorSchema, POLICY_FILE, readPolicy } from './policy-file.ts';
export type { Config } from './policy-file.ts';
export { CORE_VARIABLES, formerSecrets, readSettings } from './settings.ts';
export type { Environment, Settings } from './settings.ts';
export { nearestOf } from './spelling.ts';
export { readYaml } from './yaml-file.ts';
