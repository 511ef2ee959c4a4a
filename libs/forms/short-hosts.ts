// People call a host by its first label, as in "404s on static". The rules pass such a label on as a form's scope, and
// the reader finds its zone.

/** The labels that many sites have, and that are nothing else in a question about traffic. */
const USUAL_HOSTS = new Set(['www', 'api', 'static', 'cdn', 'shop', 'staging']);

export function isUsualHost(label: string): boolean {
  return USUAL_HOSTS.has(label);
}
