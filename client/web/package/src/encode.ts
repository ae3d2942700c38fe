// Writes a client's messages for the wire, within the limits that the server holds them to.

import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import type { Value } from "./actor";
import type { RoomCommandSchema } from "./generated/drover/v1/room_pb";
import { ClientMessageSchema } from "./generated/drover/v1/wire_pb";

const LIMITS = { nameBytes: 64, textBytes: 256, arguments: 8, messageBytes: 1200 };

export type ClientBody = MessageInitShape<typeof ClientMessageSchema>["body"];
export type RoomCommand = MessageInitShape<typeof RoomCommandSchema>["body"];

const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

export const nameFits = (name: string): boolean => utf8(name).length <= LIMITS.nameBytes;

export function valueFits(value: Value): boolean {
  return typeof value === "string"
    ? utf8(value).length <= LIMITS.textBytes
    : Number.isFinite(Number(value));
}

export function callFits(name: string, args: readonly Value[]): boolean {
  return name !== "" && nameFits(name) && args.length <= LIMITS.arguments && args.every(valueFits);
}

export function writeValue(value: Value) {
  if (typeof value === "number") {
    return { value: { case: "number", value } } as const;
  }
  return typeof value === "string"
    ? ({ value: { case: "text", value } } as const)
    : ({ value: { case: "boolean", value } } as const);
}

/** Nothing if it is too long. */
export function pack(body: ClientBody): Uint8Array | undefined {
  const bytes = toBinary(ClientMessageSchema, create(ClientMessageSchema, { body }));
  return bytes.length <= LIMITS.messageBytes ? bytes : undefined;
}
