// The types that the console's server sends to its page. Every view holds plain text that is ready to display.

export type Tone = 'neutral' | 'waiting' | 'good' | 'warn' | 'bad';

export interface Fact {
  label: string;
  value: string;
}

export interface Identity {
  id: string;
  name: string;
  roles: ('ask' | 'approve' | 'audit' | 'alert')[];
  /** A notice for every page, such as one saying that the data is only a demo. */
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
  /** The bar's segments, from the bottom up. `share` is a segment's fraction of the chart's height. */
  parts: { tone: Tone; share: number }[];
}

export interface ChartView {
  title: string;
  /** The labels of the vertical axis, from the top down to zero. */
  ticks: string[];
  bars: Bar[];
  /** A caption that says how much time one bar covers. */
  scale?: string;
}

export interface PlotView extends Omit<ChartView, 'bars'> {
  times: string[];
  lines: {
    name: string;
    /** The lines of one series have one colour, and its compared period is dashed. */
    series: number;
    isCompared: boolean;
    /** One for each time. `share` is the point's fraction of the chart's height, or null where the line has a gap. */
    points: { text: string; share: number | null }[];
  }[];
}

/** A button under an answer. The page sends its form back as it is. */
export interface ChoiceView {
  label: string;
  form: object;
}

export interface CardView {
  id: string;
  headline: string;
  tone: Tone;
  facts: Fact[];
  warnings: string[];
  steps: { title: string; action: string; tone: Tone; diff: string[]; details: string[]; remarks: string[] }[];
  /** Whether like steps are shown as one. The full diff is then offered as a file. */
  isGrouped: boolean;
  /** Set while a large plan is applied. */
  progress: { done: number; total: number; canStop: boolean } | undefined;
  /** Set while the card awaits a decision. `objection` says why this viewer may not approve it. */
  open: { hash: string; expiresAt: string; objection: string | undefined; canReject: boolean } | undefined;
  /** Set in place of `open` when the card has a decision that the approval service has not yet acted on. */
  recorded: { tone: Tone; text: string } | undefined;
}

/** A request for a change, with its cards. */
export interface ChangeView {
  id: string;
  at: string;
  words: string;
  requester: string;
  status: string;
  tone: Tone;
  /** Notices to show while the change is open, such as what an import skips, or the reason for a delay. */
  notices: string[];
  /** Oldest first. */
  cards: CardView[];
  /** Later news of the change, oldest first. */
  news: { at: string; text: string; tone: Tone }[];
  offers: ('undo' | 'resume' | 'extend')[];
}

/** The timed changes that stand now. */
export interface ActiveView {
  changes: {
    /** The request to undo or extend, and which of its steps. The page sends the steps back as they are. */
    id: string;
    steps: object[];
    title: string;
    requester: string;
    approver: string;
    endsAt: string;
    /** `endsAt` in the reader's time zone. */
    end: string;
    trouble: string | undefined;
  }[];
  /** How many more stand, which could not be read. */
  unread: number;
}

export interface ChangeList {
  frozen: boolean;
  changes: ChangeView[];
  /** Whether older changes may have been left out. */
  cut: boolean;
}

export interface ReplyView {
  id: string;
  question: string;
  sequence: number;
  language: string;
  stage: 'working' | 'deciding' | 'answered' | 'clarify' | 'refused' | 'failed' | 'closed';
  /** The form that was read, in words. */
  reading: string | undefined;
  headline: string;
  /** `questions` are opsgate's own suggestions, which a click puts in the question box. */
  paragraphs: { text: string; questions: string[] }[];
  code: string[];
  facts: Fact[];
  tables: TableView[];
  /** An export that is not a table. */
  file: { name: string; content: string } | undefined;
  plots: PlotView[];
  choices: ChoiceView[];
  /** The labels of the changes that a click asks for. The page sends back only an offer's number. */
  offers: string[];
  isKeepable: boolean;
  change: ChangeView | undefined;
  isComplete: boolean;
  notices: string[];
  links: { label: string; url: string }[];
  footer: string[];
  calls: TableView;
  programs: string[];
}

export interface InboxView {
  /** Newest first. `cursor` rises with each new bulletin, and `stamp` changes whenever the thread does. */
  threads: {
    id: string;
    cursor: number;
    stamp: string;
    tone: Tone;
    headline: string;
    about: string;
    at: string;
    replies: number;
  }[];
  /** The `before` of the next page. */
  next: number | undefined;
}

export interface BulletinView {
  id: string;
  edition: number;
  at: string;
  reply: ReplyView;
  buttons: string[];
}

export interface ThreadView {
  bulletins: BulletinView[];
  /** How many replies are left out after the first bulletin. */
  earlier: number;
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

/**
 * The result of an audit search. A log query gives facets, events and one chart. A metric query gives only charts, one
 * for each series.
 */
export interface SearchView {
  charts: ChartView[];
  facets: Facet[];
  events: EventView[];
  /** Whether some events or series were left out because there were too many. */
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

export interface WatchView {
  id: string;
  reading: string;
  owner: string;
  state: { kind: 'active' | 'paused' | 'snoozed' };
  said: Record<'tells' | 'when' | 'where' | 'standing', string>;
}
