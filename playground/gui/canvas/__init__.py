"""The editable drawing of the network."""
