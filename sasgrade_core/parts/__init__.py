"""What a bundle can hold. Each kind of part has a module with a ``PART``, as ``kind.py`` describes.

The weights in ``combined`` are rounded from a non-negative fit on assignments 4-12 of Mohler et al. 2011, with some
weight kept for LSA.
"""
