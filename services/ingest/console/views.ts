// The contract between the console's server and its page. Every view is already worded and formatted, as plain text.

export type Tone = 'neutral' | 'waiting' | 'good' | 'warn' | 'bad';

export interface Fact {
  label: string;
  value: string;
}

export interface Identity {
  id: string;
  name: string;
  roles: ('ask' | 'approve' | 'audit')[];
  /** Such as the notice that the data is a demo's. */
  banner: string | undefined;
  examples: { title: string; questions: string[] }[];
}

export interface TableView {
  title: string | undefined;
  columns: { label: string; numeric: boolean }[];
  rows: string[][];
}

export interface Bar {
  from: string;
  to: string;
  label: string;
  text: string;
  /** Stacked from the bottom. A share is of the chart's height. */
  parts: { tone: Tone; share: number }[];
}

export interface ChartView {
  title: string;
  /** From the top of the scale down to zero. */
  ticks: string[];
  bars: Bar[];
  /** What one bar stands for. */
  scale?: string;
}

export interface CardView {
  id: string;
  headline: string;
  tone: Tone;
  facts: Fact[];
  warnings: string[];
  steps: { title: string; action: string; tone: Tone; diff: string[]; remarks: string[] }[];
  /** While it awaits a decision. `objection` is why this viewer may not approve. */
  open: { hash: string; expiresAt: string; objection: string | undefined; canReject: boolean } | undefined;
  /** Set in place of `open` when the card has a decision that the approval service has not yet acted on. */
  recorded: { tone: Tone; text: string } | undefined;
}

/** A request that raised cards. */
export interface ChangeView {
  id: string;
  at: string;
  words: string;
  requester: string;
  status: string;
  tone: Tone;
  /** Shown while the change is being applied, such as why it has to wait. */
  notices: string[];
  /** Oldest first. */
  cards: CardView[];
  offers: ('undo' | 'resume')[];
}

export interface ChangeList {
  frozen: boolean;
  changes: ChangeView[];
  /** Whether older ones may have been left out. */
  cut: boolean;
}

export interface ReplyView {
  id: string;
  question: string;
  sequence: number;
  language: string;
  stage: 'working' | 'deciding' | 'answered' | 'clarify' | 'refused' | 'failed' | 'closed';
  headline: string;
  /** `questions` are opsgate's own suggestions, which a click puts in the question box. */
  paragraphs: { text: string; questions: string[] }[];
  code: string[];
  facts: Fact[];
  tables: TableView[];
  charts: ChartView[];
  change: ChangeView | undefined;
  isComplete: boolean;
  notices: string[];
  links: { label: string; url: string }[];
  footer: string[];
  calls: TableView;
  programs: string[];
}

/** For each request id, a hash that changes whenever the reply would be shown differently. The page polls these. */
export type Stamps = Record<string, string>;

export interface EventView {
  at: string;
  kind: string;
  tone: Tone;
  actor: string;
  requestId: string;
  summary: string;
  /** The request that this event undoes, or is undone by. */
  related: { label: string; requestId: string } | undefined;
  diffs: string[][];
  /** Long texts, such as a program or what a model saw. */
  texts: Fact[];
  labels: Record<string, string>;
  json: string;
}

export interface Facet {
  label: string;
  values: { value: string; count: string; share: number }[];
}

/** A log query fills in everything and one chart; a metric query gives a chart for each series. */
export interface SearchView {
  charts: ChartView[];
  facets: Facet[];
  events: EventView[];
  /** Whether the period holds more than was given. */
  cut: boolean;
}

export interface TimelineView {
  events: EventView[];
  cut: boolean;
}

export interface UsageView {
  budgets: { period: 'day' | 'month'; spent: string; limit: string; share: number; resets: string }[];
  facts: Fact[];
  charts: ChartView[];
  routes: TableView;
  uncovered: TableView;
  isUncoveredCut: boolean;
}
