// The bundler gives a sound file as its bytes.

declare module "*.ogg" {
  const bytes: Uint8Array;
  export default bytes;
}
