"""What a run is made of, and the mathematics that all other folders share.

`state` declares the tables, with `forces` for those of fields. `paths`, `series` and `links` read
and change them. `clock`, `geometry`, `polynomials` and `elementary` know nothing of disks. `events`
and `outcomes` name what can happen. `springs`, `tolerances` and `time_scales` serve both solvers.
"""
