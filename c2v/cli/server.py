"""Starting the web app, from a checkout or an installed wheel."""

import json
import os
import socket
import sys
from typing import NoReturn

from c2v.settings import LOCAL_ADDRESSES
from c2v.store import storage

_EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(address: str, port: int, as_json: bool) -> NoReturn:
    """Run the app. Streamlit finds its theme and safe settings in `.streamlit`, beside `app.py`."""
    from streamlit.web.cli import main

    if as_json:
        print(json.dumps({"url": f"http://{address}:{port}"}), flush=True)
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    flags = [f"--server.address={address}", f"--server.port={port}"]
    if "STREAMLIT_BROWSER_SERVER_ADDRESS" not in os.environ:  # the address that it prints
        name = socket.gethostname() if address in _EVERY_ADDRESS else address
        flags.append(f"--browser.serverAddress={name}")
    # The settings let in only local host names, and a class comes by whatever name the machine has.
    if address not in LOCAL_ADDRESSES and "STREAMLIT_SERVER_ALLOWED_HOSTS" not in os.environ:
        flags.append("--server.allowedHosts=*")
    sys.exit(main(["run", str(storage.APP_FOLDER / "app.py"), *flags], windows_expand_args=False))
