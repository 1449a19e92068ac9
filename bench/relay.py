"""Relays a port on loopback with a delay, and counts the round trips.

Usage: relay.py PORT MILLISECONDS FOLDER. It writes its own port to FOLDER/port, and
adds a byte to FOLDER/trips each time the server answers.
"""

import asyncio
import sys
from collections.abc import Callable
from pathlib import Path


async def forward(
    reader: asyncio.StreamReader,
    writer: asyncio.StreamWriter,
    delay: float,
    on_data: Callable[[], None],
) -> None:
    loop = asyncio.get_running_loop()
    while data := await reader.read(1 << 16):
        on_data()
        loop.call_later(delay, writer.write, data)
    loop.call_later(delay, writer.close)


async def main(port: int, delay: float, folder: Path) -> None:
    trips = (folder / "trips").open("ab", buffering=0)

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        is_waiting = False

        def asked() -> None:
            nonlocal is_waiting
            is_waiting = True

        def answered() -> None:
            nonlocal is_waiting
            trips.write(b"." * is_waiting)
            is_waiting = False

        await asyncio.gather(
            forward(reader, to_server, delay / 2, asked),
            forward(from_server, writer, delay / 2, answered),
            return_exceptions=True,
        )

    server = await asyncio.start_server(relay, "127.0.0.1", 0)
    (folder / "port").write_text(str(server.sockets[0].getsockname()[1]))
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]), float(sys.argv[2]) / 1000, Path(sys.argv[3])))
