"""Starting the web app, from a checkout or an installed wheel."""

import json
import os
import sys
from typing import NoReturn

from c2v.store import storage


def serve(address: str, port: int, as_json: bool) -> NoReturn:
    """Streamlit finds the theme and the safe settings in `.streamlit`, beside `app.py`."""
    from streamlit.web.cli import main

    if as_json:
        print(json.dumps({"url": f"http://{address}:{port}"}), flush=True)
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    flags = [f"--server.address={address}", f"--server.port={port}"]
    sys.exit(main(["run", str(storage.APP_FOLDER / "app.py"), *flags]))
