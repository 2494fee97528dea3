"""The priority queue, which holds one pending event for each disk.

`calendar.post` files a disk's event, and `batches.next_disk` names the disk whose event is first.
"""
