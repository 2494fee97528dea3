"""Turning the core into machine code, in other processes and once for each machine.

`background` sends `units` to `worker` processes, which compile them with `linking`. The machine
code is kept in the `cache`.
"""
