import { type DOMElement, measureElement } from 'ink';
import { type RefObject, useLayoutEffect, useRef, useState } from 'react';

/**
 * Returns a ref for a `Box`, and its measured height or absolute row. Ink's `useBoxMetrics` has no absolute position,
 * and renders again when any metric changes.
 */
export function useLayout(metric: 'height' | 'y'): [RefObject<DOMElement | null>, number | undefined] {
  const ref = useRef<DOMElement>(null);
  const [value, setValue] = useState<number>();
  useLayoutEffect(() => {
    if (ref.current) setValue(measureElement(ref.current)[metric]);
  });
  return [ref, value];
}
