import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PlotView } from '../client/views.ts';
import { ARROWS, Ticks, Times } from './chart.tsx';

/** A line chart. Pointing at a time, or reaching it with the arrow keys, shows each line's value in the legend. */
export function Plot({ plot }: { plot: PlotView }): VNode {
  const { title, ticks, times, lines, scale } = plot;
  const [position, setPosition] = useState<number>();

  function steer(event: KeyboardEvent): void {
    const step = ARROWS[event.key];
    if (step) setPosition(((position ?? (step > 0 ? -1 : 0)) + step + times.length) % times.length);
  }

  function point({ clientX, currentTarget }: MouseEvent & { currentTarget: Element }): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    setPosition(Math.min(Math.max(Math.floor(((clientX - left) / width) * times.length), 0), times.length - 1));
  }

  return (
    <figure class="panel chart plot">
      <figcaption>
        {title}
        <output>{position !== undefined && times[position]}</output>
      </figcaption>
      <Ticks ticks={ticks} />
      <div
        class="lines"
        role="group"
        aria-label={title}
        tabIndex={0}
        onKeyDown={steer}
        onMouseMove={point}
        onBlur={() => setPosition(undefined)}
        onMouseLeave={() => setPosition(undefined)}
      >
        <svg viewBox={`-0.5 0 ${times.length} 1`} preserveAspectRatio="none" aria-hidden>
          {position !== undefined && <path class="cursor" d={`M${position},0V1`} />}
          {lines.toReversed().map(({ series, isCompared, points }, index) => (
            <path key={index} d={pathOf(points)} data-colour={series} data-compared={isCompared} />
          ))}
        </svg>
      </div>
      <Times labels={times} />
      <ul class="legend">
        {lines.map(({ name, series, isCompared, points }, index) => (
          <li key={index} data-colour={series} data-compared={isCompared}>
            {name}
            <output>
              <strong>{position !== undefined && points[position]?.text}</strong>
            </output>
          </li>
        ))}
      </ul>
      {scale && <p class="quiet">{scale}</p>}
    </figure>
  );
}

/** The line breaks where a value is missing. `h0` makes a point that has no neighbour show as a dot. */
function pathOf(points: PlotView['lines'][number]['points']): string {
  return points
    .map(({ share }, x) => {
      if (share === null) return '';
      return (points[x - 1]?.share ?? null) === null ? `M${x},${1 - share}h0` : `L${x},${1 - share}`;
    })
    .join('');
}
