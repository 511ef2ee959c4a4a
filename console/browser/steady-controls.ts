/** How long a control ignores clicks after it moves. A person needs about this long to notice and hold back a click. */
const SETTLE_MS = 1_000;
/** The controls whose click does something on the server. */
const ACTING = '[data-acts]';
const CONTROL = 'main :is(button, a, summary)';

interface Position {
  /** `x` and `y` are measured from the top left corner of the window. */
  x: number;
  y: number;
  /** The vertical position in the page. Scrolling does not change it. */
  offset: number;
  pageHeight: number;
  label: string;
}

const positions = new WeakMap<Element, Position>();
const disabledTimers = new WeakMap<Element, number>();
let pointedAt: Element | null = null;

function measure(control: Element): Position {
  const { x, y } = control.getBoundingClientRect();
  const { scrollTop = 0, scrollHeight = 0 } = control.closest('main') ?? {};
  return { x, y, offset: y + scrollTop, pageHeight: scrollHeight, label: control.textContent };
}

const differ = (a: number, b: number): boolean => Math.abs(a - b) > 1;

/** Scrolling does not count as a move, because the reader caused it. */
function hasMoved(was: Position, is: Position): boolean {
  const isLaidOutAnew = differ(was.offset, is.offset) || was.pageHeight !== is.pageHeight;
  return was.label !== is.label || differ(was.x, is.x) || (differ(was.y, is.y) && isLaidOutAnew);
}

function recordPositions(): void {
  for (const control of document.querySelectorAll(ACTING)) positions.set(control, measure(control));
  if (pointedAt) positions.set(pointedAt, measure(pointedAt));
}

function keepUnderPointer(control: Element): void {
  const [was, is, main] = [positions.get(control), measure(control), control.closest('main')];
  if (!was || !main || !differ(was.offset, is.offset)) return;
  const top = main.scrollTop + is.y - was.y;
  // Makes the page tall enough to scroll to that position, which a short page could not reach.
  if (top > 0) main.style.setProperty('--reach', `${top + main.clientHeight}px`);
  main.scrollTop = top;
}

function disableBriefly(control: Element): void {
  clearTimeout(disabledTimers.get(control));
  control.ariaDisabled = 'true';
  disabledTimers.set(
    control,
    setTimeout(() => (control.ariaDisabled = null), SETTLE_MS),
  );
}

function afterChange(): void {
  if (pointedAt) keepUnderPointer(pointedAt);
  for (const control of document.querySelectorAll(ACTING)) {
    const was = positions.get(control);
    if (!was || hasMoved(was, measure(control))) disableBriefly(control);
  }
  recordPositions();
}

/**
 * The page changes by itself as cards arrive and close, so a click could land on the wrong Approve button. This
 * function keeps the control under the mouse in place. It also makes each control that acts on the server ignore clicks
 * for a moment after the control has appeared, moved or changed its label.
 */
export function keepControlsSteady(): void {
  const changes = { subtree: true, childList: true, characterData: true, attributeFilter: ['open'] };
  new MutationObserver(afterChange).observe(document.body, changes);
  addEventListener('resize', afterChange);
  addEventListener('scroll', recordPositions, { capture: true, passive: true });
  addEventListener('pointerover', ({ target, pointerType }) => {
    pointedAt = pointerType === 'mouse' ? (target as Element).closest(CONTROL) : null;
    recordPositions();
  });
  addEventListener('pointerout', () => (pointedAt = null));
  addEventListener(
    'click',
    (event) => {
      // Only mouse clicks are held back. A key press goes to the focused control, wherever that has moved.
      const isAimed = event.detail > 0;
      if (isAimed && (event.target as Element).closest(`${ACTING}[aria-disabled]`)) event.stopPropagation();
    },
    { capture: true },
  );
}
