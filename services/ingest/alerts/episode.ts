// Turns an alert's text into what may be kept and shown: of bounded size, with no controls, and personal data as tokens.
import { clip, clipBetweenValues, withoutControls } from '#libs/base';
import type { Tokenizer } from '#libs/privacy';
import type { Episode, Pairs } from './group.ts';
import { domainIn } from './look.ts';
import { digest, type Alert, type Labels } from './senders.ts';

const MAX_LABELS = 20;
const MAX_LABEL_CHARS = 120;
const MAX_ANNOTATIONS = 6;
const MAX_ANNOTATION_CHARS = 500;
const MAX_NAME_CHARS = 60;

/** `first` names those that are kept before any other. */
const LABELS = { count: MAX_LABELS, chars: MAX_LABEL_CHARS, first: ['severity', 'zone', 'host', 'instance'] };
const ANNOTATIONS = {
  count: MAX_ANNOTATIONS,
  chars: MAX_ANNOTATION_CHARS,
  first: ['summary', 'description', 'message', 'runbook_url', 'runbook'],
};

export type NewEpisode = Omit<Episode, 'revision' | 'end'>;

export const fingerprintOf = ({ fingerprint }: Alert): string => digest(fingerprint);

export function toEpisode(alert: Alert, tokenizer: Pick<Tokenizer, 'tokenize' | 'tokenizeValue'>): NewEpisode {
  // Tokens are made before the last cut, because half of an address would not be recognized.
  const rough = (text: string, chars: number): string => withoutControls(clipBetweenValues(text, 2 * chars));
  const kept = (text: string, chars: number): string => clip(tokenizer.tokenize(rough(text, chars)), chars);

  function pairs(given: Labels, { count, chars, first }: typeof LABELS): Pairs {
    const rank = (name: string): number => (first.includes(name) ? first.indexOf(name) : first.length);
    const chosen = Object.entries(given)
      .filter(([name]) => name !== 'alertname' && !name.startsWith('__'))
      .sort(([a], [b]) => rank(a) - rank(b))
      .slice(0, count);
    return chosen.map(([name, value]) => {
      // The name goes with the value, since a secret is often known only by its name.
      const [hidden] = Object.values(tokenizer.tokenizeValue({ [rough(name, MAX_NAME_CHARS)]: rough(value, chars) }));
      return [kept(name, MAX_NAME_CHARS), clip(String(hidden), chars)];
    });
  }

  const { labels, annotations, startsAt } = alert;
  return {
    fingerprint: fingerprintOf(alert),
    name: kept(labels.alertname ?? 'Alert', LABELS.chars).replaceAll('\n', ' '),
    labels: pairs(labels, LABELS),
    annotations: pairs(annotations, ANNOTATIONS),
    host: domainIn(labels.host),
    zone: domainIn(labels.zone),
    startsAt,
  };
}
