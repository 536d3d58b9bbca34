// Binds a key for the whole page.
import { useLayoutEffect } from "preact/hooks";

/** `Mod` is Ctrl or Command. */
export function shortcutOf({ key, ctrlKey, metaKey }: KeyboardEvent): string {
  const name = key.length === 1 ? key.toLowerCase() : key;
  return ctrlKey || metaKey ? `Mod+${name}` : name;
}

const isTyping = ({ target }: KeyboardEvent): boolean =>
  target instanceof Element && target.matches("input, textarea, select");

/** A shortcut of one character is off while the user types. Without `action`, any is off. */
export function useShortcut(shortcut: string, action: (() => void) | undefined): void {
  useLayoutEffect(() => {
    if (!action) return;
    const listener = (event: KeyboardEvent): void => {
      if (event.repeat || event.altKey || event.isComposing) return;
      if (shortcutOf(event) !== shortcut || (shortcut.length === 1 && isTyping(event))) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, [shortcut, action]);
}
