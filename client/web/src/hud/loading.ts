// A thin bar along the top of the page, while the scene's pictures and sounds are on their way.

import type { Art } from "drover-client";
import { element, show } from "./dom";

export function showLoading(art: Art | undefined) {
  const { bytes = 0, totalBytes = 0 } = art?.progress ?? {};
  show("loading", bytes < totalBytes);
  if (bytes < totalBytes) element<HTMLProgressElement>("loading").value = bytes / totalBytes;
}
