"""Decision trees and random forests.

`tree` and `forest` hold the models. To follow a fit, read `grow`, which calls `splits`
once for each `level`. There `scans` sorts the table of `ranks` into a `lineup`, and
scores its cuts by `criteria`. The result is a `nodes.Tree`, which `prune` cuts back and
`text` prints.
"""
