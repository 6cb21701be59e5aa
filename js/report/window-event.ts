import { useLayoutEffect } from "preact/hooks";

/** Listens from before the first paint, so that no key that is pressed on a drawn page is lost. */
export function useWindowEvent<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
) {
  useLayoutEffect(() => {
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  });
}
