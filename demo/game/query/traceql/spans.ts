export type Value = string | number | boolean;

export interface Span {
  name: string;
  kind: 'server' | 'client' | 'consumer';
  /** Milliseconds since the epoch. */
  start: number;
  ms: number;
  attributes: Record<string, Value>;
  /** The status message of a span that failed, which may be empty. */
  error?: string;
  parent?: Span;
}

/** A trace, whose spans all belong to one service. The first span is the root. */
export interface Trace {
  id: string;
  service: string;
  spans: [Span, ...Span[]];
}

export const spanIdOf = ({ id, spans }: Trace, span: Span): string =>
  id.slice(-14) + spans.indexOf(span).toString(16).padStart(2, '0');
