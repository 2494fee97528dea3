"""What a run is made of, and the mathematics that all other folders share.

`state` declares the tables, and `paths` and `links` read and change them. `clock`, `geometry`,
`polynomials` and `roots` know nothing of disks. `events` and `outcomes` name what can happen.
"""
