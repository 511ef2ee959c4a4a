// Small presentational components: notes, badges, meters, facts and diffs.
import { CircleAlert, CircleCheck, CircleMinus, Clock, Info, TriangleAlert, type LucideIcon } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import type { Fact, Tone } from '../client/views.ts';

const ICONS: Record<Tone, LucideIcon> = {
  neutral: CircleMinus,
  waiting: Clock,
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
};

interface Toned {
  tone: Tone;
  children?: ComponentChildren;
}

export function Brand(): VNode {
  return (
    <div class="brand">
      <img src="console/icon.svg" alt="" width={24} height={24} />
      opsgate
    </div>
  );
}

/** Every tone has an icon too, for readers who cannot tell the colours apart. */
export function ToneIcon({ tone }: Toned): VNode {
  const Icon = ICONS[tone];
  return <Icon class="toned" data-tone={tone} />;
}

export function Note({ tone, children }: Toned): VNode {
  return (
    <div class="note" data-tone={tone} role={tone === 'bad' ? 'alert' : undefined}>
      {tone === 'neutral' ? <Info /> : <ToneIcon tone={tone} />}
      <div>{children}</div>
    </div>
  );
}

export function Badge({ tone, children }: Toned): VNode {
  return (
    <span class="badge" data-tone={tone}>
      {children}
    </span>
  );
}

export function Meter({ share, tone = 'neutral' }: { share: number; tone?: Tone }): VNode {
  return (
    <span class="meter" data-tone={tone} aria-hidden>
      {share > 0 && <span style={{ width: `${share * 100}%` }} />}
    </span>
  );
}

export function Facts({ facts, look }: { facts: Fact[]; look: 'tiles' | 'list' }): VNode | null {
  if (facts.length === 0) return null;
  return (
    <dl class={`facts ${look}`}>
      {facts.map(({ label, value }, index) => (
        <div key={index}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Diff({ lines }: { lines: string[] }): VNode {
  return (
    <div class="diff">
      {lines.map((line) => (
        <div key={line} data-tone={line.startsWith('+') ? 'good' : line.startsWith('-') ? 'bad' : undefined}>
          <span>{line[0]}</span>
          <span>{line.slice(2)}</span>
        </div>
      ))}
    </div>
  );
}
