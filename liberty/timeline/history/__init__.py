"""The run of one plan from time 0 on, as a row of chapters.

`history.History` is the face: it computes the `chapter`s and puts them in a `store`, from which
`retention` drops them. A `cursor` plays one back, and `rerun` runs the engine through one again.
A `bookmark` spares it some of the way. `archive` keeps the chapters that a saved run brought from
another physics revision.
"""
