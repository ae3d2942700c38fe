// Local storage, which throws where the browser has it switched off or full.

export function recall(item: string): string | undefined {
  try {
    return localStorage.getItem(item) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(item: string, text: string) {
  try {
    localStorage.setItem(item, text);
  } catch {
    // The page works as well without; it only forgets.
  }
}
