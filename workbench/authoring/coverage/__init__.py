"""`coverage`: a `report` of each rule's `usage`, and of the `arms` that no example reaches.

`variants` tests the arms.
"""
