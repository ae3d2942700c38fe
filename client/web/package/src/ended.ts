// Why a client could not get in, or is in no longer.

/** Its `message` is for the player to read. */
export class Ended extends Error {
  override readonly name = "Ended";

  constructor(
    /** A word for programs, such as "full", "wrong_password" or "no_answer". */
    readonly reason: string,
    message: string,
  ) {
    super(message);
  }
}
