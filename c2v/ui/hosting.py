"""Whom the server serves, and so what its visitors may do."""

import os
from urllib.parse import urlsplit

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from c2v.settings import LOCAL_ADDRESSES

_OFF = ("0", "false", "no", "off")
# Parts of the names of the headers that proxies and tunnels add, such as X-Forwarded-For.
_FORWARDING = {"forwarded", "via", "ip", "clientip", "original", "proxy", "cf", "tailscale"}


def read_only() -> bool:
    """Whether this visitor may not train, delete or add models. Never cache the answer.

    Runs are shared between visitors, so by default only someone at this machine has them.
    """
    if asked := os.getenv("C2V_READ_ONLY", "").strip().lower():
        return asked not in _OFF
    if get_script_run_ctx(suppress_warning=True) is None:  # another thread cannot tell who asks
        return True
    headers = st.context.headers
    is_forwarded = any(_FORWARDING & set(name.lower().split("-")) for name in headers)
    # With no address Streamlit listens on all, and with no list of hosts it answers to any.
    hosts = st.get_option("server.allowedHosts") or ["*"]
    typed_host = urlsplit(headers.get("Origin", "//localhost")).hostname
    reached_by = [st.get_option("server.address"), *hosts, typed_host]
    return is_forwarded or any(name not in LOCAL_ADDRESSES for name in reached_by)
