// The browser's storage, which throws where it is switched off or full. Storing nothing removes an item.

function put(storage: Storage, item: string, text: string | undefined) {
  if (text === undefined) storage.removeItem(item);
  else storage.setItem(item, text);
}

export function recall(item: string): string | undefined {
  try {
    return localStorage.getItem(item) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(item: string, text: string | undefined) {
  try {
    put(localStorage, item, text);
  } catch {
    // The page works as well without; it only forgets.
  }
}

export function listItems(prefix: string): string[] {
  try {
    return Object.keys(localStorage).filter((item) => item.startsWith(prefix));
  } catch {
    return [];
  }
}

/** Where storage is blocked, the tab's history entry still outlasts a reload. */
export function recallForTab(item: string): string | undefined {
  try {
    return sessionStorage.getItem(item) ?? history.state?.[item];
  } catch {
    return history.state?.[item];
  }
}

export function rememberForTab(item: string, text: string | undefined) {
  try {
    put(sessionStorage, item, text);
    if (history.state?.[item] === undefined) return;
  } catch {
    // The history entry takes it.
  }
  history.replaceState({ ...history.state, [item]: text }, "");
}
