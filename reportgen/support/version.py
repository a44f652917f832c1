"""The release number, which packaging and results.json share."""

VERSION = "0.1.0"
