/** About as long as it takes to notice that something has moved, and to hold back a click. */
const SETTLE_MS = 1_000;
/** The controls whose click does something on the server. */
const ACTING = '[data-acts]';
const CONTROL = 'main :is(button, a, summary)';

interface Place {
  /** In the window. */
  x: number;
  y: number;
  /** In the page, however that is scrolled. */
  offset: number;
  pageHeight: number;
  label: string;
}

const places = new WeakMap<Element, Place>();
const settling = new WeakMap<Element, number>();
let pointedAt: Element | null = null;

function placeOf(control: Element): Place {
  const { x, y } = control.getBoundingClientRect();
  const { scrollTop = 0, scrollHeight = 0 } = control.closest('main') ?? {};
  return { x, y, offset: y + scrollTop, pageHeight: scrollHeight, label: control.textContent };
}

const differ = (a: number, b: number): boolean => Math.abs(a - b) > 1;

/** Scrolling alone is the reader's own doing, and is no move. */
function hasMoved(was: Place, is: Place): boolean {
  const isLaidOutAnew = differ(was.offset, is.offset) || was.pageHeight !== is.pageHeight;
  return was.label !== is.label || differ(was.x, is.x) || (differ(was.y, is.y) && isLaidOutAnew);
}

function notePlaces(): void {
  for (const control of document.querySelectorAll(ACTING)) places.set(control, placeOf(control));
  if (pointedAt) places.set(pointedAt, placeOf(pointedAt));
}

function keepUnderPointer(control: Element): void {
  const [was, is, main] = [places.get(control), placeOf(control), control.closest('main')];
  if (!was || !main || !differ(was.offset, is.offset)) return;
  const top = main.scrollTop + is.y - was.y;
  // A short page could not scroll that far.
  if (top > 0) main.style.setProperty('--reach', `${top + main.clientHeight}px`);
  main.scrollTop = top;
}

function settle(control: Element): void {
  clearTimeout(settling.get(control));
  control.ariaDisabled = 'true';
  settling.set(
    control,
    setTimeout(() => (control.ariaDisabled = null), SETTLE_MS),
  );
}

function afterChange(): void {
  if (pointedAt) keepUnderPointer(pointedAt);
  for (const control of document.querySelectorAll(ACTING)) {
    const was = places.get(control);
    if (!was || hasMoved(was, placeOf(control))) settle(control);
  }
  notePlaces();
}

/**
 * The page changes by itself, as cards arrive and close. This keeps the control that the mouse is on where it is, and
 * has one that acts take no click for a moment after it has appeared, moved or changed its words.
 */
export function keepControlsSteady(): void {
  const changes = { subtree: true, childList: true, characterData: true, attributeFilter: ['open'] };
  new MutationObserver(afterChange).observe(document.body, changes);
  addEventListener('resize', afterChange);
  addEventListener('scroll', notePlaces, { capture: true, passive: true });
  addEventListener('pointerover', ({ target, pointerType }) => {
    pointedAt = pointerType === 'mouse' ? (target as Element).closest(CONTROL) : null;
    notePlaces();
  });
  addEventListener('pointerout', () => (pointedAt = null));
  addEventListener(
    'click',
    (event) => {
      // A key presses the control that has the focus, wherever that has gone.
      const isAimed = event.detail > 0;
      if (isAimed && (event.target as Element).closest(`${ACTING}[aria-disabled]`)) event.stopPropagation();
    },
    { capture: true },
  );
}
