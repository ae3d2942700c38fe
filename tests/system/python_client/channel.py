"""The secure channel: Noise's handshake by dissononce, and then the sealing of messages."""

import contextlib

from dissononce.cipher.chachapoly import ChaChaPolyCipher
from dissononce.dh.keypair import KeyPair
from dissononce.dh.x25519.x25519 import X25519DH
from dissononce.exceptions.decrypt import DecryptFailedException
from dissononce.hash.sha256 import SHA256Hash
from dissononce.processing.handshakepatterns.interactive.XX import XXHandshakePattern
from dissononce.processing.impl.cipherstate import CipherState
from dissononce.processing.impl.handshakestate import HandshakeState
from dissononce.processing.impl.symmetricstate import SymmetricState

PROLOGUE = b"drover 1"
HEADER_BYTES = 3
COUNTER_SPAN = 1 << 23
WINDOW = 256


def new_key() -> KeyPair:
    return X25519DH().generate_keypair()


def spell(key: KeyPair) -> str:
    return key.public.data.hex()


class Channel:
    """One end of it. Tests that play a server take the end that is not the initiator."""

    def __init__(self, key: KeyPair, initiator: bool = True) -> None:
        self.is_open = False
        self._initiator = initiator
        self._noise = HandshakeState(SymmetricState(CipherState(ChaChaPolyCipher()), SHA256Hash()),
                                     X25519DH())
        self._noise.initialize(XXHandshakePattern(), initiator, PROLOGUE, s=key)
        # Each is indexed by whether the message is reliable.
        self._sent = [0, 0]
        self._expected = [0, 0]
        self._opened: set[int] = set()

    @property
    def hash(self) -> bytes:
        return self._noise.symmetricstate.get_handshake_hash()

    @property
    def their_key(self) -> str:
        return self._noise.rs.data.hex()

    def write_handshake(self) -> bytes:
        message = bytearray()
        self._split(self._noise.write_message(b"", message))
        return bytes(message)

    def read_handshake(self, message: bytes) -> None:
        self._split(self._noise.read_message(message, bytearray()))

    def _split(self, ciphers: tuple[CipherState, CipherState] | None) -> None:
        if ciphers:
            self._sealer, self._opener = ciphers if self._initiator else ciphers[::-1]
            self.is_open = True

    def seal(self, message: bytes, reliable: bool) -> bytes:
        counter = self._sent[reliable]
        self._sent[reliable] += 1
        self._sealer.set_nonce(counter + (reliable << 63))
        header = (counter % COUNTER_SPAN * 2 + reliable).to_bytes(HEADER_BYTES, "little")
        return header + self._sealer.encrypt_with_ad(b"", message)

    def open(self, sealed: bytes) -> bytes | None:
        """None for a message to drop. Raises ConnectionError if a reliable one has been removed."""
        low, reliable = divmod(int.from_bytes(sealed[:HEADER_BYTES], "little"), 2)
        expected = self._expected[reliable]
        counter = expected + (low - expected + COUNTER_SPAN // 2) % COUNTER_SPAN - COUNTER_SPAN // 2
        oldest = expected if reliable else max(expected - WINDOW, 0)
        if counter < oldest or (not reliable and counter in self._opened):
            return None
        self._opener.set_nonce(counter + (reliable << 63))
        with contextlib.suppress(DecryptFailedException):
            message = self._opener.decrypt_with_ad(b"", sealed[HEADER_BYTES:])
            if reliable and counter > expected:
                raise ConnectionError("a reliable message is missing")
            self._expected[reliable] = max(expected, counter + 1)
            if not reliable:
                self._opened = {old for old in self._opened if old >= oldest} | {counter}
            return message
        return None
