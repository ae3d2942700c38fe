"""CPace, which proves a password. The group's arithmetic is libsodium's."""

import ctypes
import ctypes.util
import hashlib
import hmac
import secrets

SODIUM = ctypes.CDLL(ctypes.util.find_library("sodium"))
DOMAIN = b"CPaceRistretto255"


def leb128(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + leb128(number // 128)


def lv(*parts: bytes) -> bytes:
    return b"".join(leb128(len(part)) + part for part in parts)


def multiply(element: bytes, scalar: bytes) -> bytes:
    product = ctypes.create_string_buffer(32)
    if len(element) != 32 or SODIUM.crypto_scalarmult_ristretto255(product, scalar, element):
        raise ConnectionError("the share is no element, or the neutral one")
    return product.raw


class CPace:
    """One end's part, in the channel that has this handshake hash."""

    def __init__(self, password: str, handshake_hash: bytes) -> None:
        secret = password.encode()
        zeros = bytes(max(0, 128 - len(lv(DOMAIN, secret, b""))))
        digest = hashlib.sha512(lv(DOMAIN, secret, zeros, b"drover", handshake_hash)).digest()
        generator = ctypes.create_string_buffer(32)
        SODIUM.crypto_core_ristretto255_from_hash(generator, digest)
        self._hash = handshake_hash
        self._scalar = secrets.randbits(252).to_bytes(32, "little")
        self.share = multiply(generator.raw, self._scalar)

    def proofs(self, their_share: bytes, as_server: bool = False) -> tuple[bytes, bytes]:
        """That of the Hello, and that of the Welcome."""
        ya, yb = (self.share, their_share) if as_server else (their_share, self.share)
        shared = multiply(their_share, self._scalar)
        key = hashlib.sha512(lv(DOMAIN + b"_ISK", self._hash, shared, ya, b"", yb, b"")).digest()
        return (hmac.digest(key, b"responder", "sha512")[:32],
                hmac.digest(key, b"initiator", "sha512")[:32])
