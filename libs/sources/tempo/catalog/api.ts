import type { ProgramFunction, ValueList } from '#libs/sources/kit';

/** The `tempo` global of a program. Recipes call the same functions. */
export type TempoApi = {
  search: ProgramFunction<SearchResult>;
  trace: ProgramFunction<Trace>;
  tags: ProgramFunction<ValueList>;
  values: ProgramFunction<ValueList>;
};

export type Attribute = string | number | boolean | null | Attribute[];
type Attributes = Record<string, Attribute>;

export interface SearchResult {
  truncated: boolean;
  traces: {
    traceId: string;
    service: string;
    name: string;
    at: string;
    durationMs: number;
    /** A few of the spans that matched, with the attributes that the query named. */
    spans: { name?: string; durationMs: number; attributes: Attributes }[];
  }[];
}

export interface Trace extends SpanTree {
  traceId: string;
  found: boolean;
  truncated: boolean;
  at: string | null;
  durationMs: number | null;
  spanCount: number;
}

export interface SpanSummary {
  depth: number;
  service: string;
  name: string;
  /** The time from the start of the trace to the start of this span. */
  startMs: number;
  durationMs: number;
  /** The time in which none of the span's children ran. */
  selfMs: number;
  error?: string;
}

export interface SpanTree {
  errorCount: number;
  /** The failed spans, deepest first, because an error travels up from the span where it began. */
  errors: (SpanSummary & { attributes: Attributes })[];
  slowest: (SpanSummary & { attributes: Attributes })[];
  /** Each span, followed by its children in the order that they started. */
  tree: SpanSummary[];
}
