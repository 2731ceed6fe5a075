"""The code that travels inside every checkpoint.

Transformers copies the modules of this folder flat, so they import only torch, transformers and their siblings.
"""
