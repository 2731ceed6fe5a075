"""The code that travels inside every checkpoint.

Transformers copies the modules of this folder flat, so they import only torch, transformers and their siblings.
Older versions load only the siblings that the model's, the configuration's or the pipeline's own file imports.
"""
