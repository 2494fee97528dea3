"""Turning the core into machine code, in other processes and once for each machine.

`background` has a `worker` compile `units`, as `linking` does it, and keeps them in the `cache`.
"""
