import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Bar, ChartView } from '../client/views.ts';

export const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** A bar chart. Pointing at a bar, or reaching it with the arrow keys, shows its value. A click or Enter picks it. */
export function Chart({ chart, onPick }: { chart: ChartView; onPick?: (bar: Bar) => void }): VNode {
  const { title, ticks, bars, scale } = chart;
  const [position, setPosition] = useState<number>();
  const read = position === undefined ? undefined : bars[position];

  function steer(event: KeyboardEvent): void {
    if (event.key === 'Enter' && read) onPick?.(read);
    const step = ARROWS[event.key];
    if (step) setPosition(((position ?? (step > 0 ? -1 : 0)) + step + bars.length) % bars.length);
  }

  return (
    <figure class="panel chart">
      <figcaption>
        {title}
        <output>
          {read?.label} <strong>{read?.text}</strong>
        </output>
      </figcaption>
      <Ticks ticks={ticks} />
      <div
        class={onPick ? 'bars pickable' : 'bars'}
        role="group"
        aria-label={title}
        tabIndex={0}
        onKeyDown={steer}
        onBlur={() => setPosition(undefined)}
        onMouseLeave={() => setPosition(undefined)}
      >
        {bars.map((bar, index) => (
          <div
            key={bar.from}
            data-read={bar === read}
            onMouseEnter={() => setPosition(index)}
            onClick={() => onPick?.(bar)}
          >
            {bar.parts.map(({ tone, share }, part) => (
              <span key={part} data-tone={tone} style={{ height: `${share * 100}%` }} />
            ))}
          </div>
        ))}
      </div>
      <Times labels={bars.map(({ label }) => label)} />
      {scale && <p class="quiet">{scale}</p>}
    </figure>
  );
}

export function Ticks({ ticks }: { ticks: string[] }): VNode {
  return (
    <div class="ticks" aria-hidden>
      {ticks.map((tick, index) => (
        <span key={index}>{tick}</span>
      ))}
    </div>
  );
}

export function Times({ labels }: { labels: string[] }): VNode {
  return (
    <div class="times" aria-hidden>
      <span>{labels[0]}</span>
      <span>{labels.length > 4 && labels[Math.floor(labels.length / 2)]}</span>
      <span>{labels.length > 1 && labels.at(-1)}</span>
    </div>
  );
}
