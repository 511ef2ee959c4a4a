/** Where the query APIs of Prometheus and Loki differ. Times are in seconds. */
export interface Dialect {
  source: string;
  root: string;
  selectorParam: string;
  /** Whether a selector may stand with no range, and take the latest sample. */
  hasInstantSelectors: boolean;
  time(seconds: number): string;
  /** Parameters that ask the server itself to stop early. */
  bounds(items: number): Record<string, number>;
  /** The first and last point of a range, and the time that the points cover. */
  grid(from: number, to: number, step: number): Record<'start' | 'end' | 'from', number>;
}
