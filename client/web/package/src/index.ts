// All that the package shows. Whatever is here must keep working from release to release, but for
// the members that are marked as internal, which its declarations leave out.

export type { Box, Edge, Outline, Sample, Vec2 } from "../../common/geometry";
export { TICKS_PER_SECOND } from "../../common/geometry";
export type { Actor, Appearance, Look, Value } from "./actor";
export { Change, Component } from "./actor";
export type { Art, ArtFile, ArtLook } from "./art";
export type { Backdrop, Patch, Sheet, Stamp, TileLook } from "./backdrop";
export { readBackdrop } from "./backdrop";
export type { ClientEvents, ClientOptions } from "./client";
export { Client, connect } from "./client";
export type { Candidate, ChatLine, Company, Feature, Member } from "./company";
export type { Call, Room, Standing, WallChunk } from "./decode";
export { Ended } from "./ended";
export type { FileStore } from "./files";
export { FileCache } from "./files";
export type { Credentials } from "./greeting";
export type { Departure, Replica } from "./replica";
export type { ListedRoom, RoomList } from "./rooms";
export { listRooms } from "./rooms";
export type { Button, Controls, MenuOption, Screen, Widget } from "./screen";
export { PAD_NAMES, spellNumber } from "./screen";
export { newSecretKey } from "./secure/noise";
export { Session } from "./session";
export type { NewRoom, SessionEvents, SessionOptions, SessionStatus } from "./session_options";
