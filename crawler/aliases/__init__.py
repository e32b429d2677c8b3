"""Which names are one site.

A *name* is a scheme, host and port. A *mirror* is a name that repeats directories of another, its *original*.
A URL's *twin* is the URL with the same path on the original. An *alias* is any further URL of a document.
"""
