"""The version of sasgrade itself. A bundle that another version built has its probes rescored when it is loaded."""

SASGRADE_VERSION = "0.3.0"
