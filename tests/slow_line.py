"""A page's line to the server, on which the replies can be held back as on a slow network."""

import contextlib


class SlowLine:
    def __init__(self, page):
        self.page = page
        self.held = None
        self.read = 0
        page.route_web_socket("**/_stcore/stream", self.connect)

    def connect(self, socket):
        self.socket = socket
        socket.connect_to_server().on_message(self.reply)

    def reply(self, message):
        if self.held is None:
            self.socket.send(message)
        else:
            self.held.append(message)

    @contextlib.contextmanager
    def stalled(self):
        self.held, self.read = [], 0
        yield
        while self.held:
            self.socket.send(self.held.pop(0))
        self.held = None

    def wait_for(self, *texts):
        """Read on through the held replies until each text has come, in this order."""
        for text in texts:
            while text not in self.next_reply():
                pass

    def next_reply(self):
        for _ in range(600):
            if self.read < len(self.held):
                self.read += 1
                return self.held[self.read - 1]
            self.page.wait_for_timeout(100)
        raise AssertionError("The server sent nothing more.")
