import { CREDENTIALS } from './credential.ts';
import { NAMED_SECRETS } from './named-secret.ts';
import { scan } from './scan.ts';

/** Free text with each credential and named secret replaced by `REMOVED`. Personal data is left alone. */
export function withoutSecrets(text: string): string {
  return scan(text, '', { secrets: [...CREDENTIALS, ...NAMED_SECRETS] });
}
