"""The one error that users are meant to read."""


class Refusal(ValueError):
    """Something cannot be done. The message is one plain sentence that names the cause."""
