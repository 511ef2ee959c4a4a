import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Bar, ChartView } from '../client/views.ts';

const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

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
      <div class="ticks" aria-hidden>
        {ticks.map((tick, index) => (
          <span key={index}>{tick}</span>
        ))}
      </div>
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
      <div class="times" aria-hidden>
        <span>{bars[0]?.label}</span>
        <span>{bars.length > 4 && bars[Math.floor(bars.length / 2)]?.label}</span>
        <span>{bars.length > 1 && bars.at(-1)?.label}</span>
      </div>
      {scale && <p class="quiet">{scale}</p>}
    </figure>
  );
}
