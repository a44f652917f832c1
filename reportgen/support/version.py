"""The release number, which packaging and results.json share."""

VERSION = "0.2.0"
