"""A class on one server: 30 visitors each ask Fill every three seconds, while a job trains.

A class's browsers run on its own machines, so these visitors only speak Streamlit's protocol. Each
question is a new sentence, and draws the whole page.

Usage: python -m benchmarks.crowd
"""

import asyncio
import itertools
import json
import random
import time

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from benchmarks import driver, load, report

VISITORS, SECONDS, EVERY = 30, 180, 3


async def run_page(line: ClientConnection, request: BackMsg) -> dict[str, ForwardMsg]:
    """Ask for a run, and return the components and alerts that it draws, by their ids."""
    await line.send(request.SerializeToString())
    drawn = {}
    while True:
        message = ForwardMsg.FromString(await line.recv(decode=False))
        element = message.delta.new_element
        if (kind := element.WhichOneof("type")) in ("bidi_component", "alert", "exception"):
            drawn[element.bidi_component.id or kind] = message
        if message.HasField("script_finished"):
            return drawn


async def visit(server: driver.Server) -> None:
    waits: list[float] = []
    errors: list[str] = []
    address = f"{server.url.replace('http', 'ws')}/_stcore/stream"

    async def use(number: int, line: ClientConnection, box: str) -> None:
        rng = random.Random(number)
        due = time.monotonic() + rng.uniform(0, EVERY)
        for count, sentence in enumerate(rng.sample(load.SENTENCES, SECONDS // EVERY), 1):
            await asyncio.sleep(due - time.monotonic())
            request = BackMsg()
            told = {"messages": [{"id": count, "key": "q", "text": sentence}]}
            request.rerun_script.widget_states.widgets.add(id=box, json_value=json.dumps(told))
            drawn = await run_page(line, request)
            waits.append(time.monotonic() - due)
            due += EVERY
            shown = (str(one) for name, one in drawn.items() if name.endswith("-own_answers"))
            if "%" not in next(shown, "") or {"alert", "exception"} & drawn.keys():
                errors.append(sentence)

    visitors = []
    for number in range(VISITORS):
        line = await connect(address, subprotocols=[Subprotocol("streamlit")])
        request = BackMsg()
        request.rerun_script.SetInParent()
        box = next(name for name in await run_page(line, request) if name.endswith("-visit"))
        visitors.append((number, line, box))
    uses = asyncio.gather(*itertools.starmap(use, visitors))
    memory, _ = await asyncio.gather(load.weigh(server, SECONDS), uses)
    report.figure(f"median of {len(waits):,} waits, ms", 1000 * np.median(waits), at_most=300)
    report.figure("95th percentile, ms", 1000 * np.percentile(waits, 95))
    load.report_health(server, errors, memory)


if __name__ == "__main__":
    load.main(visit)
