"""A client written from docs/protocol.md and the schemas alone, to show that they are enough.

It shares no code with libdrover. Whatever is added to the protocol belongs here too.
"""

from python_client.client import Client

__all__ = ["Client"]
