export { instancesOf, variableOf, variablesOf } from './instances.ts';
export { Policy } from './policy.ts';
export { readPolicy } from './policy-file.ts';
export type { Config } from './policy-file.ts';
export { readSettings } from './settings.ts';
export type { Environment, Settings } from './settings.ts';
export { fileFault, readText, readYaml } from './yaml-file.ts';
