"""Whom the server serves, and so what its visitors may do."""

import os

import streamlit as st

from c2v.settings import LOCAL_ADDRESSES

_OFF = ("0", "false", "no", "off")


def read_only() -> bool:
    """Whether this server forbids training, deleting and adding models.

    Runs are shared between visitors, so by default only a server for this machine alone has them.
    """
    if asked := os.getenv("C2V_READ_ONLY", "").strip().lower():
        return asked not in _OFF
    # With no address Streamlit listens on all, and another host name means a proxy in front.
    reached_by = [st.get_option("server.address"), *st.get_option("server.allowedHosts")]
    return any(name not in LOCAL_ADDRESSES for name in reached_by)
