// Reads what an admin writes: environment variables and the policy in opsgate.yaml. Both are parsed strictly, and a
// fault names its line. Each source brings its own section of the policy.
export { enabledInstances, variableName, variableNames } from './instances.ts';
export { editorSchema, POLICY_FILE, readPolicy, type Config } from './policy-file.ts';
export { Policy } from './policy.ts';
export { CORE_VARIABLES, formerSecrets, readSettings, type Environment, type Settings } from './settings.ts';
export type { ActionConfig, Instance, SourceConfig } from './source-config.ts';
export { nearestSpelling } from './yaml/spelling.ts';
export { readYaml } from './yaml/read-yaml.ts';
