"""`diff`: a `report` of what changed since a `baseline`, in `firings`, sentence `breaks` and `outlines`.

`rerun` finds the firings that differ, and `changes` groups them by edit.
"""
