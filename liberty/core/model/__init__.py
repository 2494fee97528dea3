"""What a run is made of.

`state` declares the tables, and `forces` declares those of fields. `paths`, `constraints` and
`devices` read and change them. `events` and `outcomes` name what can happen. `operations`,
`springs`, `tolerances` and `time_scales` serve both solvers.
"""
