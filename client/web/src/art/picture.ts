// An image file, and the pixels that are cut from it and tinted.
//
// An SVG is only ever the source of an <img>, where a browser runs no script and fetches nothing.

import { blankCanvas, type Colour } from "./paint";

/** Part of a picture, in shares of its width and height. */
export interface Region {
  left: number;
  top: number;
  width: number;
  height: number;
}

function dataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });
}

export class Picture {
  private constructor(
    private readonly image: HTMLImageElement | ImageBitmap,
    /** Its height over its width. */
    readonly aspect: number,
  ) {}

  /** Absent if the browser cannot read it. `aspect` is the server's word, if there is one. */
  static async decode(content: BlobPart, type: "png" | "svg", aspect?: number) {
    try {
      let image: HTMLImageElement | ImageBitmap;
      if (type === "png") {
        image = await createImageBitmap(new Blob([content]), { colorSpaceConversion: "none" });
      } else {
        image = new Image();
        image.src = await dataUrl(new Blob([content], { type: "image/svg+xml" }));
        await image.decode();
      }
      const picture = new Picture(image, aspect || image.height / image.width || 1);
      // Some browsers show an SVG, but refuse to hand over its pixels.
      if (aspect) picture.pixels({ left: 0, top: 0, width: 1, height: 1 }, 1, 1);
      return picture;
    } catch {
      return undefined;
    }
  }

  /** A region, scaled to so many pixels. */
  pixels(region: Region, width: number, height: number): ImageData {
    const { image } = this;
    const brush = blankCanvas(width, height).getContext("2d", { willReadFrequently: true });
    if (!brush) return new ImageData(width, height);
    if (image instanceof HTMLImageElement) {
      const [across, down] = [width / region.width, height / region.height];
      brush.drawImage(image, -region.left * across, -region.top * down, across, down);
    } else {
      const [left, across] = [region.left, region.width].map((x) => Math.round(x * image.width));
      const [top, down] = [region.top, region.height].map((y) => Math.round(y * image.height));
      // Pixel art stays crisp when it is enlarged.
      brush.imageSmoothingEnabled = width < 2 * across;
      brush.imageSmoothingQuality = "high";
      brush.drawImage(image, left, top, across || 1, down || 1, 0, 0, width, height);
    }
    return brush.getImageData(0, 0, width, height);
  }
}

const shares = (colour: Colour) => [16, 8, 0].map((shift) => ((colour >> shift) & 255) / 255);

/** Each pixel gives up its magenta, and takes as much of the colour. So shades stay shades. */
export function replaceMagenta({ data }: ImageData, colour: Colour) {
  const [red, green, blue] = shares(colour);
  for (let i = 0; i < data.length; i += 4) {
    const magenta = Math.min(data[i], data[i + 2]) - data[i + 1];
    if (magenta <= 0) continue;
    data[i] += magenta * (red - 1);
    data[i + 1] += magenta * green;
    data[i + 2] += magenta * (blue - 1);
  }
}

export function multiply({ data }: ImageData, colour: Colour) {
  if (colour === 0xffffff) return;
  const [red, green, blue] = shares(colour);
  for (let i = 0; i < data.length; i += 4) {
    data[i] *= red;
    data[i + 1] *= green;
    data[i + 2] *= blue;
  }
}

/** Each pixel takes the colour that it would have over white, and keeps its alpha. */
export function whiten({ data }: ImageData) {
  for (let i = 0; i < data.length; i += 4)
    for (let j = i; j < i + 3; j++) data[j] = 255 - ((255 - data[j]) * data[i + 3]) / 255;
}

export function clearColour({ data }: ImageData, colour: Colour) {
  for (let i = 0; i < data.length; i += 4)
    if (((data[i] << 16) | (data[i + 1] << 8) | data[i + 2]) === colour) data[i + 3] = 0;
}

export function canvasOf(pixels: ImageData): HTMLCanvasElement {
  const canvas = blankCanvas(pixels.width, pixels.height);
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas;
}
